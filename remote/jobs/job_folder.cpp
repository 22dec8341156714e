#include "remote/jobs/job_folder.h"

#include "base/files.h"
#include "base/programs.h"

#include <QFileInfo>
#include <QSaveFile>
#include <QUuid>

namespace kindling {
namespace {

/// Small enough that other users of the connection, and a request to stop, get their turn.
constexpr qint64 chunkBytes = 4 << 20;
constexpr qsizetype deepestFolder = 32;

std::unexpected<Error> interrupted()
{
    return fail(Error::Kind::Interrupted, Tr::tr("The transfer was interrupted."));
}

} // namespace

JobFolder::JobFolder(ssh::Connection &connection, QString path) : m_connection(connection), m_path(std::move(path)) {}

Result<> JobFolder::upload(const QString &localFolder, const QStringList &files, const std::stop_token &stop)
{
    if (files.isEmpty())
        return {};
    QStringList folders;
    for (const QString &file : files)
        folders << shellQuote(QFileInfo(m_path + '/' + file).path());
    folders.removeDuplicates();
    KINDLING_TRY(shell("mkdir -p -- " + folders.join(' ')));

    const QString suffix = ".part-" + QUuid::createUuid().toString(QUuid::Id128).left(8);
    QStringList renames;
    for (const QString &file : files) {
        const QString remoteFile = m_path + '/' + file;
        KINDLING_TRY(uploadFile(localFolder + '/' + file, remoteFile + suffix, stop));
        renames << QString("mv -f -- %1 %2").arg(shellQuote(remoteFile + suffix), shellQuote(remoteFile));
    }
    return shell(renames.join(" &&\n"));
}

Result<> JobFolder::uploadMissing(const QString &localFolder, const QStringList &files, const std::stop_token &stop)
{
    KINDLING_ASSIGN(const QList<ssh::RemoteFile> present, m_connection.list(m_path));
    QStringList missing = files;
    for (const ssh::RemoteFile &file : present) {
        if (files.contains(file.name) && file.size == QFileInfo(localFolder + '/' + file.name).size())
            missing.removeAll(file.name);
    }
    return upload(localFolder, missing, stop);
}

Result<> JobFolder::mirror(const QString &name, const QString &localFile, qint64 localStart)
{
    for (;;) {
        const qint64 offset = std::max<qint64>(0, QFileInfo(localFile).size() - localStart);
        KINDLING_ASSIGN(const QByteArray bytes, m_connection.read(m_path + '/' + name, offset, chunkBytes));
        KINDLING_TRY(appendToFile(localFile, bytes));
        if (bytes.size() < chunkBytes)
            return {};
    }
}

Result<std::optional<int>> JobFolder::exitCode(const QString &jobId)
{
    KINDLING_ASSIGN(const QByteArray record, m_connection.read(m_path + "/exit-" + jobId, 0, 16));
    bool recorded = false;
    const int code = record.trimmed().toInt(&recorded);
    return recorded ? std::optional(code) : std::nullopt;
}

Result<> JobFolder::download(const QString &subfolder, const QString &localFolder, const std::stop_token &stop)
{
    KINDLING_ASSIGN(const QList<ssh::RemoteFile> files, m_connection.list(m_path + '/' + subfolder));
    KINDLING_TRY(makeFolder(localFolder));
    for (const ssh::RemoteFile &file : files) {
        if (!isPlainFileName(file.name))
            continue;
        const QString remote = subfolder + '/' + file.name;
        const QString local = localFolder + '/' + file.name;
        if (file.type == ssh::RemoteFile::Type::File)
            KINDLING_TRY(downloadFile(m_path + '/' + remote, local, stop));
        else if (file.type == ssh::RemoteFile::Type::Folder && subfolder.count('/') < deepestFolder)
            KINDLING_TRY(download(remote, local, stop));
    }
    return {};
}

Result<> JobFolder::shell(const QString &script)
{
    KINDLING_ASSIGN(const ssh::Reply reply, m_connection.run(script));
    if (reply.exitCode != 0)
        return fail(Error::Kind::Storage,
                    Tr::tr("Cannot store files on the cluster: %1").arg(reply.errors.simplified()));
    return {};
}

Result<> JobFolder::uploadFile(const QString &localFile, const QString &remoteFile, const std::stop_token &stop)
{
    QFile file(localFile);
    if (!file.open(QIODevice::ReadOnly))
        return fail(Error::Kind::Storage, Tr::tr("Cannot read %1: %2.").arg(localFile, file.errorString()));
    for (qint64 offset = 0; offset == 0 || offset < file.size(); offset += chunkBytes) {
        if (stop.stop_requested())
            return interrupted();
        KINDLING_TRY(m_connection.write(remoteFile, file.read(chunkBytes), offset));
    }
    return {};
}

Result<> JobFolder::downloadFile(const QString &remoteFile, const QString &localFile, const std::stop_token &stop)
{
    QSaveFile file(localFile);
    for (bool more = file.open(QIODevice::WriteOnly); more;) {
        if (stop.stop_requested())
            return interrupted();
        KINDLING_ASSIGN(const QByteArray bytes, m_connection.read(remoteFile, file.pos(), chunkBytes));
        more = file.write(bytes) == chunkBytes;
    }
    if (!file.isOpen() || !file.commit())
        return fail(Error::Kind::Storage, Tr::tr("Cannot write %1: %2.").arg(localFile, file.errorString()));
    return {};
}

bool isPlainFileName(const QString &name)
{
    return !name.isEmpty() && name != "." && name != ".." && !name.contains('/') && !name.contains('\\')
           && !name.contains(QChar::Null);
}

} // namespace kindling
