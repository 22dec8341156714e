#include "app/core/setup/zip_file.h"

#include "base/files.h"

#include <QDateTime>
#include <QDir>
#include <QSaveFile>

#include <archive.h>
#include <archive_entry.h>

namespace kindling::zipFile {
namespace {

using Archive = std::unique_ptr<archive, int (*)(archive *)>;

constexpr qint64 chunkBytes = 1 << 20;

std::unexpected<Error> interrupted()
{
    return fail(Error::Kind::Interrupted, Tr::tr("It was interrupted, and nothing was changed."));
}

std::unexpected<Error> cannotWrite(const QString &path, const QString &reason)
{
    return fail(Error::Kind::Storage, Tr::tr("Cannot write %1: %2.").arg(path, reason));
}

std::unexpected<Error> damaged(const QString &path, archive *reader)
{
    return fail(Error::Kind::Input,
                Tr::tr("%1 is damaged or incomplete: %2.").arg(path, QString::fromUtf8(archive_error_string(reader))));
}

/// A file that grows meanwhile is stored at the size that it had.
Result<> append(archive *writer, const QString &path, const Member &member, const std::stop_token &stop)
{
    QFile file(member.source);
    if (!file.open(QIODevice::ReadOnly)) {
        if (!file.exists()) // a run has removed it since it was listed
            return {};
        return fail(Error::Kind::Storage, Tr::tr("Cannot read %1: %2.").arg(member.source, file.errorString()));
    }
    const std::unique_ptr<archive_entry, void (*)(archive_entry *)> entry(archive_entry_new(), archive_entry_free);
    qint64 left = file.size();
    archive_entry_set_pathname_utf8(entry.get(), qUtf8Printable(member.name));
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_entry_set_perm(entry.get(), file.permissions().testFlag(QFile::ExeOwner) ? 0700 : 0600);
    archive_entry_set_size(entry.get(), left);
    archive_entry_set_mtime(entry.get(), file.fileTime(QFile::FileModificationTime).toSecsSinceEpoch(), 0);
    bool isWritten = archive_write_header(writer, entry.get()) >= ARCHIVE_WARN;
    for (; isWritten && left > 0 && !stop.stop_requested(); left -= chunkBytes) {
        const QByteArray chunk = file.read(std::min(left, chunkBytes));
        if (file.error() != QFile::NoError)
            return fail(Error::Kind::Storage, Tr::tr("Cannot read %1: %2.").arg(member.source, file.errorString()));
        isWritten = archive_write_data(writer, chunk.constData(), chunk.size()) == chunk.size();
    }
    if (!isWritten)
        return cannotWrite(path, QString::fromUtf8(archive_error_string(writer)));
    return stop.stop_requested() ? Result<>(interrupted()) : Result<>();
}

Archive openToRead(const QString &path)
{
    Archive reader(archive_read_new(), archive_read_free);
    archive_read_support_format_zip_seekable(reader.get());
    archive_read_open_filename(reader.get(), QFile::encodeName(path).constData(),
                               chunkBytes); // reading reports a failure
    return reader;
}

Result<> extractMember(archive *reader, archive_entry *entry, const QString &path, const QString &destination,
                       const std::stop_token &stop)
{
    KINDLING_TRY(makeFolder(QFileInfo(destination).path()));
    QFile file(destination);
    QByteArray chunk(chunkBytes, Qt::Uninitialized);
    bool isWritten = file.open(QIODevice::WriteOnly);
    for (la_ssize_t count = 1; isWritten && count > 0;) {
        if (stop.stop_requested())
            return interrupted();
        count = archive_read_data(reader, chunk.data(), chunk.size());
        if (count < 0)
            return damaged(path, reader);
        isWritten = file.write(chunk.constData(), count) == count;
    }
    const QDateTime changed = QDateTime::fromSecsSinceEpoch(archive_entry_mtime(entry));
    if (!isWritten || !file.flush() || !file.setFileTime(changed, QFile::FileModificationTime))
        return cannotWrite(destination, file.errorString());
    const bool isProgram = (archive_entry_perm(entry) & 0100) != 0;
    file.setPermissions(QFile::ReadOwner | QFile::WriteOwner | (isProgram ? QFile::ExeOwner : QFile::Permissions()));
    return {};
}

} // namespace

Result<> write(const QString &path, const QList<Member> &members, const std::stop_token &stop)
{
    KINDLING_TRY(makeFolder(QFileInfo(path).absolutePath()));
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        return cannotWrite(path, file.errorString());
    file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
    const Archive writer(archive_write_new(), archive_write_free);
    archive_write_set_format_zip(writer.get());
    archive_write_set_options(writer.get(),
                              "zip:hdrcharset=UTF-8,zip:compression-level=1"); // checkpoints hardly shrink
    archive_write_open_fd(writer.get(), file.handle());                        // writing reports a failure
    for (const Member &member : members)
        KINDLING_TRY(append(writer.get(), path, member, stop));
    if (archive_write_close(writer.get()) != ARCHIVE_OK)
        return cannotWrite(path, QString::fromUtf8(archive_error_string(writer.get())));
    return file.commit() ? Result<>() : cannotWrite(path, file.errorString());
}

QString firstName(const QString &path)
{
    const Archive reader = openToRead(path);
    archive_entry *entry = nullptr;
    return archive_read_next_header(reader.get(), &entry) < ARCHIVE_WARN
               ? QString()
               : QString::fromUtf8(archive_entry_pathname_utf8(entry));
}

Result<QStringList> extract(const QString &path, const QString &folder, const std::stop_token &stop)
{
    const Archive reader = openToRead(path);
    QStringList names;
    for (archive_entry *entry = nullptr;;) {
        const int status = archive_read_next_header(reader.get(), &entry);
        if (status == ARCHIVE_EOF)
            return names;
        if (status < ARCHIVE_WARN)
            return damaged(path, reader.get());
        const QString name = QString::fromUtf8(archive_entry_pathname_utf8(entry));
        const QStringList parts = name.split('/');
        if (archive_entry_filetype(entry) != AE_IFREG || parts.contains("..") || parts.contains(".")
            || parts.contains(QString()))
            return fail(Error::Kind::Input,
                        Tr::tr("%1 holds \"%2\", which is not a plain file in a plain place.").arg(path, name));
        KINDLING_TRY(extractMember(reader.get(), entry, path, folder + '/' + name, stop));
        names << name;
    }
}

} // namespace kindling::zipFile
