// The SFTP half of Connection.

#include "remote/ssh/connection.h"
#include "remote/ssh/handles.h"

#include <fcntl.h>

namespace kindling::ssh {

Result<> Connection::openSftp()
{
    if (m_handles->sftp)
        return {};
    SftpHandle sftp(sftp_new(m_handles->session.get()));
    if (!sftp || sftp_init(sftp.get()) != SSH_OK)
        return lastError(Tr::tr("Cannot start a file transfer"));
    m_handles->sftp = std::move(sftp);
    return {};
}

Result<> Connection::write(const QString &path, QByteArrayView bytes, qint64 offset)
{
    const std::scoped_lock lock(m_turn);
    KINDLING_TRY(openSftp());
    const int flags = O_WRONLY | O_CREAT | (offset == 0 ? O_TRUNC : 0);
    const FileHandle file(sftp_open(m_handles->sftp.get(), qUtf8Printable(path), flags, 0644));
    if (!file || sftp_seek64(file.get(), offset) != 0)
        return lastError(Tr::tr("Cannot write %1").arg(path));
    while (!bytes.isEmpty()) {
        const ssize_t written = sftp_write(file.get(), bytes.data(), bytes.size());
        if (written <= 0)
            return lastError(Tr::tr("Cannot write %1").arg(path));
        bytes = bytes.sliced(written);
    }
    return {};
}

Result<QByteArray> Connection::read(const QString &path, qint64 offset, qint64 limit)
{
    const std::scoped_lock lock(m_turn);
    KINDLING_TRY(openSftp());
    const FileHandle file(sftp_open(m_handles->sftp.get(), qUtf8Printable(path), O_RDONLY, 0));
    if (!file && sftp_get_error(m_handles->sftp.get()) == SSH_FX_NO_SUCH_FILE)
        return QByteArray();
    if (!file || sftp_seek64(file.get(), offset) != 0)
        return lastError(Tr::tr("Cannot read %1").arg(path));

    QByteArray bytes(limit, Qt::Uninitialized);
    qsizetype filled = 0;
    while (filled < limit) {
        const ssize_t count = sftp_read(file.get(), bytes.data() + filled, limit - filled);
        if (count < 0)
            return lastError(Tr::tr("Cannot read %1").arg(path));
        if (count == 0)
            break;
        filled += count;
    }
    bytes.truncate(filled);
    return bytes;
}

Result<QList<RemoteFile>> Connection::list(const QString &path)
{
    const std::scoped_lock lock(m_turn);
    KINDLING_TRY(openSftp());
    sftp_session sftp = m_handles->sftp.get();
    QList<RemoteFile> files;
    const FolderHandle folder(sftp_opendir(sftp, qUtf8Printable(path)));
    if (!folder && sftp_get_error(sftp) == SSH_FX_NO_SUCH_FILE)
        return files;
    if (!folder)
        return lastError(Tr::tr("Cannot list %1").arg(path));

    while (const AttributesHandle entry{sftp_readdir(sftp, folder.get())}) {
        using enum RemoteFile::Type;
        const auto type = entry->type == SSH_FILEXFER_TYPE_REGULAR     ? File
                          : entry->type == SSH_FILEXFER_TYPE_DIRECTORY ? Folder
                                                                       : Other;
        if (const QString name = QString::fromUtf8(entry->name); name != "." && name != "..")
            files << RemoteFile{name, type, static_cast<qint64>(entry->size)};
    }
    if (sftp_dir_eof(folder.get()) == 0)
        return lastError(Tr::tr("Cannot list %1").arg(path));
    return files;
}

} // namespace kindling::ssh
