#include "app/cli/following.h"
#include "app/cli/terminal_prompter.h"
#include "app/core/runs/run_store.h"
#include "app/core/work/workbench.h"

namespace kindling::cli {
namespace {

Result<Exit> resume(const Invocation &invocation)
{
    KINDLING_ASSIGN(const RunFolder folder, runStore::find(invocation.value("ID")));
    KINDLING_ASSIGN(const std::optional<qint64> stopAfter, readStopAfter(invocation));
    KINDLING_ASSIGN(ClaimedRun prepared, Workbench::prepareResume(folder, stopAfter));
    Workbench workbench(terminalPrompter());
    return driveAndReport(workbench, std::move(prepared), invocation);
}

} // namespace

Subcommand resumeCommand()
{
    return {"resume", Tr::tr("Go on from a run's last checkpoint, or from its start"),
            QList{runIdArgument()} + drivingArguments(), resume};
}

} // namespace kindling::cli
