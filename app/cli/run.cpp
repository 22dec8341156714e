#include "app/cli/following.h"
#include "app/cli/resource_options.h"
#include "app/core/work/workbench.h"

namespace kindling::cli {
namespace {

Result<Exit> run(const Invocation &invocation)
{
    KINDLING_ASSIGN(RunRequest request, RunRequest::fromFile(invocation.value("FILE"), invocation.given["--set"]));
    KINDLING_ASSIGN(request.place,
                    invocation.has("--on") ? Place::parse(invocation.value("--on"), "--on") : Place::best());
    KINDLING_ASSIGN(request.resources, readResources(invocation));
    KINDLING_ASSIGN(request.stopAfter, readStopAfter(invocation));
    request.dry = invocation.has("--dry");
    request.preflight = !invocation.has("--no-preflight");
    request.arguments = invocation.passedOn;
    KINDLING_ASSIGN(ClaimedRun prepared, Workbench::prepare(request));
    return driveAndReport(std::move(prepared), invocation);
}

} // namespace

Subcommand runCommand()
{
    using enum Argument::Use;
    const QList<Argument> own{
        workArgument(),
        {"--on", Optional, "PLACE", Tr::tr("cpu, cuda, virtual:CARD or cluster:NAME")},
        {"--dry", Flag, {}, Tr::tr("Follow shapes and memory on a virtual GPU, without the arithmetic")},
        {"--no-preflight", Flag, {}, Tr::tr("Start it whatever a dry run would say")},
        setArgument()};
    return {"run", Tr::tr("Run an experiment or a script"), own + drivingArguments() + resourceArguments(), run};
}

} // namespace kindling::cli
