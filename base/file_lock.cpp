#include "base/file_lock.h"

#include <sys/file.h>

namespace kindling {

Result<FileLock> FileLock::wait(const QString &path, Mode mode)
{
    return take(path, mode == Mode::Shared ? LOCK_SH : LOCK_EX);
}

std::optional<FileLock> FileLock::tryToTake(const QString &path)
{
    auto lock = take(path, LOCK_EX | LOCK_NB);
    return lock ? std::optional(*std::move(lock)) : std::nullopt;
}

Result<FileLock> FileLock::take(const QString &path, int operation)
{
    FileLock lock;
    lock.m_file = std::make_unique<QFile>(path);
    if (!lock.m_file->open(QIODevice::ReadWrite))
        return fail(Error::Kind::Storage, Tr::tr("Cannot open %1: %2.").arg(path, lock.m_file->errorString()));
    while (::flock(lock.m_file->handle(), operation) != 0) {
        if (errno != EINTR)
            return fail(Error::Kind::Storage, Tr::tr("Cannot lock %1: %2.").arg(path, qt_error_string(errno)));
    }
    return lock;
}

} // namespace kindling
