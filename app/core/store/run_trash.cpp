#include "app/core/store/run_trash.h"

#include "base/files.h"
#include "base/log.h"

#include <QDateTime>
#include <QDir>

namespace kindling {
namespace {

QString deletionMark(const RunFolder &folder)
{
    return folder.file(".deleted");
}

Result<> moveRun(const RunFolder &from, const RunFolder &to)
{
    std::error_code error;
    std::filesystem::rename(QDir(from.path()).filesystemPath(), QDir(to.path()).filesystemPath(), error);
    if (error)
        return fail(Error::Kind::Storage,
                    Tr::tr("Cannot move %1 to %2: %3.").arg(from.path(), to.path(), qt(error.message())));
    return {};
}

} // namespace

Result<> RunTrash::add(const QStringList &ids) const
{
    for (const QString &id : ids) {
        const RunFolder folder = m_runs.folderOf(id);
        const Result<Run> run = folder.load(); // one that is damaged can be deleted
        if ((run && run->needsCollecting()) || !folder.claimSoon())
            return fail(Error::Kind::Usage, Tr::tr("Run %1 has not ended, so nothing was deleted.").arg(id),
                        Tr::tr("Stop it first: `kindling cancel %1`.").arg(id));
    }
    KINDLING_TRY(makeFolder(m_trash.path()));
    for (const QString &id : ids) {
        KINDLING_TRY(moveRun(m_runs.folderOf(id), m_trash.folderOf(id)));
        // It dates the deletion. On a full disk it may fail, and the run then stays until the trash is emptied.
        std::ignore = appendToFile(deletionMark(m_trash.folderOf(id)), {});
        qCInfo(logRun).noquote() << id << "was moved to the trash";
    }
    return empty(keptDays);
}

Result<> RunTrash::restore(const QStringList &ids) const
{
    for (const QString &id : ids) {
        KINDLING_TRY(moveRun(m_trash.folderOf(id), m_runs.folderOf(id)));
        QFile::remove(deletionMark(m_runs.folderOf(id)));
    }
    return {};
}

Result<> RunTrash::empty(int days) const
{
    KINDLING_ASSIGN(const QStringList ids, listFolder(m_trash.path()));
    for (const QString &id : ids) {
        const RunFolder folder = m_trash.folderOf(id);
        const QDateTime deleted = QFileInfo(deletionMark(folder)).lastModified();
        if (days > 0 && (!deleted.isValid() || deleted.daysTo(QDateTime::currentDateTime()) < days))
            continue;
        std::error_code error; // unlike QDir, this never follows a link
        std::filesystem::remove_all(QDir(folder.path()).filesystemPath(), error);
        if (error)
            return fail(Error::Kind::Storage, Tr::tr("Cannot delete %1: %2.").arg(folder.path(), qt(error.message())));
    }
    return {};
}

} // namespace kindling
