#include "app/cli/following.h"
#include "app/core/runs/run_store.h"
#include "app/core/work/workbench.h"

namespace kindling::cli {
namespace {

Result<Exit> collect(const Invocation &invocation)
{
    KINDLING_ASSIGN(const RunFolder folder, runStore::find(invocation.value("ID")));
    Workbench workbench;
    KINDLING_ASSIGN(const RunRecord record,
                    follow(folder, invocation.output, [&] { return workbench.collect(folder, invocation.interrupt); }));
    return report(record, invocation.output);
}

} // namespace

Subcommand collectCommand()
{
    return {"collect", Tr::tr("Wait for a run, and fetch its outputs"), {runIdArgument()}, collect};
}

} // namespace kindling::cli
