#include "base/file_lock.h"

namespace kindling {

Result<FileLock> FileLock::wait(const QString &path, Mode mode)
{
    return take(path, {.shared = mode == Mode::Shared});
}

std::optional<FileLock> FileLock::tryToTake(const QString &path)
{
    auto lock = take(path, {.waits = false});
    return lock ? std::optional(*std::move(lock)) : std::nullopt;
}

Result<FileLock> FileLock::take(const QString &path, platform::LockRequest request)
{
    FileLock lock;
    lock.m_file = std::make_unique<QFile>(path);
    if (!lock.m_file->open(QIODevice::ReadWrite))
        return fail(Error::Kind::Storage, Tr::tr("Cannot open %1: %2.").arg(path, lock.m_file->errorString()));
    if (const std::optional<QString> reason = platform::lockFile(*lock.m_file, request))
        return fail(Error::Kind::Storage, Tr::tr("Cannot lock %1: %2.").arg(path, *reason));
    return lock;
}

} // namespace kindling
