#include "app/cli/following.h"
#include "app/core/store/run_store.h"

namespace kindling::cli {
namespace {

Result<Exit> renameRun(const Invocation &invocation)
{
    KINDLING_ASSIGN(const RunFolder folder, RunStore().find(invocation.value("ID")));
    KINDLING_ASSIGN(const Run before, folder.load());
    KINDLING_TRY(folder.label(
        {.title = invocation.value("TITLE"),
         .annotation = invocation.has("--note") ? invocation.value("--note") : before.annotation.value_or("")}));
    KINDLING_ASSIGN(const Run run, folder.load());
    invocation.output.result(run, Tr::tr("Run %1 is now called \"%2\".").arg(run.id, run.spec.title));
    return Exit::Success;
}

} // namespace

Subcommand renameCommand()
{
    return {"rename",
            Tr::tr("Give a run another title"),
            {runIdArgument(),
             {"TITLE", Argument::Use::Required, {}, Tr::tr("The new title")},
             {"--note", Argument::Use::Optional, "TEXT", Tr::tr("Your own note on the run")}},
            renameRun};
}

} // namespace kindling::cli
