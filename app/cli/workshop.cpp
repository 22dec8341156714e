#include "app/cli/checklist.h"
#include "app/cli/command.h"
#include "app/cli/terminal_prompter.h"
#include "app/core/classroom/workshop/hand_in.h"
#include "app/core/classroom/workshop/making.h"
#include "app/core/classroom/workshop/rehearsal.h"

namespace kindling::cli {
namespace {

Json describe(const Workshop &workshop)
{
    const std::optional<Site> site = workshop.site();
    QStringList recorded;
    std::ranges::transform(workshop.recordings, std::back_inserter(recorded), &Recording::step);
    return {{"title", workshop.title},
            {"id", workshop.id},
            {"lessons", workshop.lessons},
            {"route", workshop.route.isEmpty() ? Json() : Json(workshop.route)},
            {"cluster", site ? Json(site->id) : Json()},
            {"host", site ? Json(site->login.host) : Json()},
            {"limits", workshop.limits},
            {"hand_ins", workshop.handIns.isEmpty() ? Json() : Json(workshop.handIns)},
            {"recorded_steps", recorded}};
}

Result<Exit> createWorkshop(const Invocation &invocation)
{
    WorkshopRequest request{.draft = {.title = invocation.value("--title"),
                                      .lessons = invocation.given["--lessons"].join(',').split(',', Qt::SkipEmptyParts),
                                      .route = invocation.value("--route"),
                                      .account = invocation.value("--account"),
                                      .reservation = invocation.value("--reservation"),
                                      .environment = invocation.value("--environment"),
                                      .dataFolder = invocation.value("--data-folder"),
                                      .handIns = invocation.value("--hand-ins")},
                            .courseFolder = invocation.value("--course"),
                            .cluster = invocation.value("--cluster")};
    KINDLING_TRY(request.draft.limits.set(invocation.value("--jobs"), invocation.value("--time")));
    RunService service(terminalPrompter());
    KINDLING_ASSIGN(const MadeWorkshop made, makeWorkshop(service.clusters(), request, invocation.value("FILE"),
                                                          Output::remark, invocation.interrupt));
    std::ranges::for_each(made.warnings, Output::remark);
    Json json = describe(made.workshop);
    json["warnings"] = made.warnings;
    invocation.output.result(json, (made.workshop.cluster
                                        ? Tr::tr("Wrote %1. Try it with `kindling workshop rehearse`, and hand it out.")
                                        : Tr::tr("Wrote %1, to hand out."))
                                       .arg(invocation.value("FILE")));
    return Exit::Success;
}

Result<Exit> showWorkshop(const Invocation &invocation)
{
    KINDLING_ASSIGN(const Workshop workshop, Workshop::read(invocation.value("FILE")));
    KINDLING_ASSIGN(const QString lines, workshop.shellLines());
    KINDLING_ASSIGN(const QString summary, workshop.describe());
    Json json = describe(workshop);
    json["shell_lines"] = lines;
    invocation.output.result(json, (workshop.title + '\n' + summary + "\n\n" + lines).trimmed());
    return Exit::Success;
}

Result<Exit> joinFromFile(const Invocation &invocation)
{
    KINDLING_ASSIGN(const Workshop workshop, Workshop::read(invocation.value("FILE")));
    KINDLING_ASSIGN(const QString summary, workshop.describe());
    KINDLING_ASSIGN(const QString unseen, unseenShellLines(workshop));
    if (!unseen.isEmpty()) {
        Output::remark(summary + "\n\n" + unseen + '\n');
        if (invocation.has("--accept") || confirm(Tr::tr("May those lines run as you?"), invocation.interrupt))
            KINDLING_TRY(acceptShellLines(workshop));
    }
    KINDLING_ASSIGN(const Membership membership,
                    joinWorkshop(workshop, {.login = {.user = invocation.value("--user"),
                                                      .identityFile = invocation.value("--identity")},
                                            .name = invocation.value("--name"),
                                            .shares = invocation.has("--share")}));
    Json json = describe(workshop);
    json["shares"] = membership.shares;
    invocation.output.result(
        json, Tr::tr("You have joined \"%1\". `kindling doctor` checks that all is ready.").arg(workshop.title));
    return Exit::Success;
}

Result<Exit> leave(const Invocation &invocation)
{
    KINDLING_ASSIGN(const QList<Withdrawal> owed, Withdrawal::owed());
    KINDLING_TRY(leaveWorkshop());
    if (!owed.isEmpty())
        Output::remark(Tr::tr("Your hand-in is still on the cluster. `kindling hand-in --take-back` removes it."));
    invocation.output.result({{"left", true}}, Tr::tr("You have left. Your progress and your runs are kept."));
    return Exit::Success;
}

Result<Exit> rehearseAll(const Invocation &invocation)
{
    using enum Rehearsal::State;
    KINDLING_ASSIGN(const Workshop workshop, Workshop::read(invocation.value("FILE")));
    RunService service(terminalPrompter());
    const auto print = [printChecks = printingChecks(invocation.output)](const Rehearsal &sofar) {
        printChecks(sofar.checklist());
    };
    KINDLING_ASSIGN(const Rehearsal rehearsal,
                    rehearse(service, workshop, invocation.given["--only"], print, invocation.interrupt));
    KINDLING_ASSIGN(const qsizetype recorded,
                    invocation.has("--record") ? keepRecordings(rehearsal, invocation.value("FILE")) : 0);
    std::ranges::for_each(rehearsal.warnings, Output::remark);
    const bool passed = rehearsal.count(Failed) == 0 && !invocation.interrupt.stop_requested();
    invocation.output.result(
        {{"passed", passed}, {"steps", rehearsal.entries}, {"warnings", rehearsal.warnings}, {"recorded", recorded}},
        rehearsal.describe() + (recorded > 0 ? ' ' + Tr::tr("Recorded in the file: %1.").arg(recorded) : QString()));
    return passed ? Exit::Success : Exit::Failure;
}

} // namespace

Subcommand workshopCommand()
{
    using enum Argument::Use;
    const Argument file{"FILE", Required, {}, Tr::tr("The workshop file")};
    const QList<Argument> making{
        file,
        {"--title", Required, "TEXT", {}},
        {"--course", Optional, "DIR", Tr::tr("A course to embed in the file. By default Kindling's own")},
        {"--lessons", Repeated, "LIST", Tr::tr("Their ids or numbers, such as 1,2,5. By default all")},
        {"--route", Optional, "ID", Tr::tr("A ready plan, such as three-hours. `kindling course show` lists them")},
        {"--cluster", Optional, "NAME", Tr::tr("One of yours. Without it, each student uses their practice cluster")},
        {"--account", Optional, "ACCOUNT", {}},
        {"--reservation", Optional, "NAME", Tr::tr("Asked for only while it is active")},
        {"--environment", Optional, "FOLDER", Tr::tr("A shared PyTorch environment on the cluster")},
        {"--data-folder", Optional, "FOLDER", Tr::tr("Shared data sets on the cluster")},
        {"--hand-ins", Optional, "FOLDER", Tr::tr("A new folder on the cluster, for the class board")},
        {"--jobs", Optional, "COUNT", Tr::tr("For each student at a time. By default 1")},
        {"--time", Optional, "TIME", Tr::tr("For each job. By default 5 minutes")}};
    const QList<Argument> joining{file,
                                  {"--user", Optional, "USER", Tr::tr("Your user name on its cluster")},
                                  {"--identity", Optional, "FILE", Tr::tr("A private key")},
                                  {"--name", Optional, "NAME", Tr::tr("Yours, for hand-ins")},
                                  {"--share", Flag, {}, Tr::tr("Let the window send your progress to the instructor")},
                                  {"--accept", Flag, {}, Tr::tr("Accept its shell lines without being asked")}};
    const QList<Argument> rehearsing{file,
                                     {"--only", Repeated, "ID", Tr::tr("A lesson, or LESSON/STEP; may be repeated")},
                                     {"--record", Flag, {}, Tr::tr("Put the runs that pass into the file")}};
    return {
        .name = "workshop",
        .help = Tr::tr("One file that sets up a whole class"),
        .subcommands = {
            {"join", Tr::tr("Use a workshop's lessons and cluster"), joining, quitOnInterrupt(joinFromFile)},
            {"show", Tr::tr("Say what it holds and would run, and run nothing"), {file}, quitOnInterrupt(showWorkshop)},
            {"leave", Tr::tr("Go back to the whole course"), {}, quitOnInterrupt(leave)},
            {"new", Tr::tr("Create a workshop file"), making, createWorkshop},
            {"rehearse", Tr::tr("Run every cluster exercise's solution on its cluster"), rehearsing, rehearseAll}}};
}

} // namespace kindling::cli
