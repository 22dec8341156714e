#include "app/cli/following.h"
#include "app/cli/terminal_prompter.h"
#include "app/core/runs/run_store.h"

namespace kindling::cli {
namespace {

Result<Exit> collect(const Invocation &invocation)
{
    KINDLING_ASSIGN(const RunFolder folder, runStore::find(invocation.value("ID")));
    Workbench workbench(terminalPrompter());
    KINDLING_ASSIGN(const RunRecord record,
                    follow(folder, invocation.output, [&] { return workbench.collect(folder, invocation.interrupt); }));
    return offerLargeOutputsAndReport(workbench, record, invocation);
}

} // namespace

Subcommand collectCommand()
{
    return {
        "collect", Tr::tr("Wait for a run, and fetch its outputs"), {runIdArgument(), allOutputsArgument()}, collect};
}

} // namespace kindling::cli
