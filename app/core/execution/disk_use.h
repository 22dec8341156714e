#pragma once

#include "app/core/store/run_store.h"
#include "remote/sites/site.h"
#include "remote/ssh/remote_shell.h"

/// How much room runs take, here and on a cluster. Calls block.
namespace kindling::diskUse {

struct Local
{
    qint64 runsBytes = 0;
    qint64 trashBytes = 0;
    qsizetype deletedRuns = 0;
    qint64 dataBytes = 0;
    qint64 packagesBytes = 0;
};

Result<Local> onThisComputer(const RunStore &runs, const std::stop_token &stop);

struct Remote
{
    qint64 runsBytes = 0;
    qint64 otherBytes = 0; ///< environments and data in Kindling's storage

    /// The folders that Kindling made for runs that need them no more: they were deleted here, or they succeeded and
    /// all their outputs have been collected. Each is a shell word.
    QStringList unneeded;
    qint64 unneededBytes = 0;
};

Result<Remote> onCluster(ssh::RemoteShell &shell, const Site &site, const RunStore &runs, const std::stop_token &stop);

/// Deletes those of `agreed`'s unneeded folders that are still not needed.
Result<> clearCluster(ssh::RemoteShell &shell, const Site &site, const RunStore &runs, const Remote &agreed,
                      const std::stop_token &stop);

} // namespace kindling::diskUse
