#include "app/cli/command.h"
#include "app/core/setup/backup.h"
#include "app/core/store/run_trash.h"

#include <QFileInfo>

namespace kindling::cli {
namespace {

Result<QStringList> fullIds(const RunStore &store, const Invocation &invocation)
{
    QStringList ids;
    for (const QString &given : invocation.given.value("ID")) {
        KINDLING_ASSIGN(const RunFolder folder, store.find(given));
        ids << folder.id();
    }
    ids.removeDuplicates();
    return ids;
}

Result<Exit> deleteRuns(const Invocation &invocation)
{
    const RunStore store;
    KINDLING_ASSIGN(const QStringList ids, fullIds(store, invocation));
    KINDLING_TRY(RunTrash(store).add(ids));
    invocation.output.result({{"deleted", ids}},
                             Tr::tr("Moved to the trash. For %1 days, `kindling restore %2` undoes that.")
                                 .arg(QString::number(RunTrash::keptDays), ids.join(' ')));
    return Exit::Success;
}

Result<Exit> restoreRuns(const Invocation &invocation)
{
    const RunTrash trash{RunStore()};
    const Result<QStringList> ids = fullIds(trash.contents(), invocation);
    if (!ids && ids.error().kind == Error::Kind::NotFound)
        return fail(Error::Kind::NotFound, ids.error().message, Tr::tr("Only a run in the trash can be restored."));
    KINDLING_TRY(ids.and_then([&](const QStringList &found) { return trash.restore(found); }));
    invocation.output.result({{"restored", *ids}}, Tr::tr("Restored: %1.").arg(ids->join(", ")));
    return Exit::Success;
}

/// No run's id has a dot or a slash.
Result<Exit> restoreRunsOrBackup(const Invocation &invocation)
{
    const QString path = invocation.value("ID");
    if (invocation.given["ID"].size() > 1 || !(path.contains('.') || path.contains('/') || QFileInfo(path).isFile()))
        return restoreRuns(invocation);
    KINDLING_ASSIGN(const backup::Restored restored, backup::restore(path, invocation.interrupt));
    invocation.output.result(restored, restored.describe());
    return Exit::Success;
}

} // namespace

Subcommand deleteCommand()
{
    return {"delete",
            Tr::tr("Move runs that have ended to the trash"),
            {{"ID", Argument::Use::Several, {}, Tr::tr("A run's id. Its last part is enough")}},
            deleteRuns};
}

Subcommand restoreCommand()
{
    return {"restore",
            Tr::tr("Bring back the work in a backup, or take runs out of the trash"),
            {{"ID", Argument::Use::Several, {}, Tr::tr("A backup's file, or the ids of deleted runs")}},
            restoreRunsOrBackup};
}

} // namespace kindling::cli
