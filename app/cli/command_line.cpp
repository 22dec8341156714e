#include "app/cli/command.h"
#include "base/log.h"
#include "base/programs.h"
#include "base/suggestion.h"

#include <CLI/CLI.hpp>

#include <thread>

namespace kindling::cli {
namespace {

QList<Subcommand> allCommands()
{
    return {runCommand(),    resumeCommand(),   runsCommand(),   collectCommand(), cancelCommand(),
            renameCommand(), deleteCommand(),   backupCommand(), restoreCommand(), preflightCommand(),
            fitCommand(),    diagnoseCommand(), lintCommand(),   exportCommand(),  clusterCommand(),
            logoutCommand(), practiceCommand(), cardsCommand(),  dataCommand(),    packagesCommand(),
            courseCommand(), workshopCommand(), handInCommand(), classCommand(),   doctorCommand(),
            cudaCommand()};
}

std::string firstName(const Argument &argument)
{
    return argument.name.section(',', 0, 0).toStdString();
}

void describe(CLI::App &parser, const Subcommand &command)
{
    for (const Argument &argument : command.arguments) {
        const std::string name = argument.name.toStdString();
        const std::string help = argument.help.toStdString();
        if (argument.use == Argument::Use::Flag) {
            parser.add_flag(name)->description(help)->disable_flag_override();
            continue;
        }
        if (argument.use == Argument::Use::Several || argument.use == Argument::Use::AnyNumber) {
            parser.add_option(name)
                ->description(help)
                ->required(argument.use == Argument::Use::Several)
                ->expected(1, -1)
                ->allow_extra_args();
            continue;
        }
        parser.add_option(name)
            ->description(help)
            ->type_name(argument.valueName.toStdString())
            ->required(argument.use == Argument::Use::Required)
            ->multi_option_policy(argument.name.startsWith('-') ? CLI::MultiOptionPolicy::TakeAll
                                                                : CLI::MultiOptionPolicy::Throw);
    }
    parser.allow_extras(); // refused later, with a suggestion
    parser.require_subcommand(0, 1);
    for (const Subcommand &subcommand : command.subcommands)
        describe(*parser.add_subcommand(subcommand.name.toStdString(), subcommand.help.toStdString()), subcommand);
}

std::unexpected<Error> refuseWord(const Subcommand &command, const QString &word)
{
    QStringList known;
    for (const Argument &argument : command.arguments) {
        if (argument.name.startsWith('-'))
            known << qt(firstName(argument));
    }
    if (word.startsWith('-'))
        return fail(Error::Kind::Usage, Tr::tr("%1 has no option %2.").arg(command.name, word),
                    suggestChoices(word.section('=', 0, 0), known << "--json" << "--verbose" << "--help"));
    if (command.subcommands.isEmpty())
        return fail(Error::Kind::Usage, Tr::tr("%1 did not expect \"%2\".").arg(command.name, word),
                    Tr::tr("--help shows what it takes."));
    known.clear();
    for (const Subcommand &subcommand : command.subcommands)
        known << subcommand.name;
    return fail(Error::Kind::Usage,
                word.isEmpty() ? Tr::tr("%1 needs a command.").arg(command.name)
                               : Tr::tr("%1 has no command \"%2\".").arg(command.name, word),
                suggestChoices(word, known));
}

Result<Exit> dispatch(const CLI::App &parser, const Subcommand &command, Invocation &invocation)
{
    if (const auto extras = parser.remaining(); !extras.empty())
        return refuseWord(command, qt(extras.front()));
    for (const Subcommand &subcommand : command.subcommands) {
        if (const CLI::App *chosen = parser.get_subcommand(subcommand.name.toStdString()); chosen->parsed())
            return dispatch(*chosen, subcommand, invocation);
    }
    if (!command.run)
        return refuseWord(command, {});
    for (const Argument &argument : command.arguments) {
        if (const CLI::Option *option = parser.get_option(firstName(argument)); option->count() > 0)
            invocation.given[qt(firstName(argument))] = qt(option->results());
    }
    return command.run(invocation);
}

/// Such as "cluster-test". The arguments are left out, since they may hold secrets.
QString commandName(const CLI::App &parser)
{
    QStringList names;
    for (auto chosen = parser.get_subcommands(); !chosen.empty(); chosen = chosen.front()->get_subcommands())
        names << qt(chosen.front()->get_name());
    return names.isEmpty() ? QString("kindling") : names.join('-');
}

/// Some work takes a while to stop, and Ctrl+C should never seem to have been ignored.
std::jthread explainSlowStop(const std::stop_token &interrupt)
{
    return std::jthread([interrupt](const std::stop_token &finished) {
        using namespace std::chrono_literals;
        while (!interrupt.stop_requested() && sleepFor(250ms, finished)) {
        }
        if (sleepFor(1s, finished))
            Output::remark(Tr::tr("Stopping. Press Ctrl+C again to quit at once."));
    });
}

Result<Exit> parseAndRun(const QStringList &words, bool verbose, Invocation &invocation)
{
    const Subcommand root{.name = "kindling", .subcommands = allCommands()};
    CLI::App parser(Tr::tr("Learn PyTorch on Slurm GPU clusters. With no command, the window opens.").toStdString(),
                    "kindling");
    parser.footer(Tr::tr("With --json, stdout is one JSON object and all else goes to stderr.\nWith --verbose, the log "
                         "goes to stderr too.")
                      .toStdString());
    parser.set_version_flag("--version", "kindling " KINDLING_VERSION);
    describe(parser, root);

    std::vector<std::string> reversedWords;
    for (const QString &word : words | std::views::reverse)
        reversedWords.push_back(word.toStdString());
    try {
        parser.parse(reversedWords);
    } catch (const CLI::Success &request) { // for help, or the version
        std::ostringstream text;
        parser.exit(request, text);
        invocation.output.result({{"help", text.str()}}, qt(text.str()).trimmed());
        return Exit::Success;
    } catch (const CLI::ParseError &problem) {
        return fail(Error::Kind::Usage, qt(problem.what()) + '.', Tr::tr("--help shows what it takes."));
    }
    logging::start(commandName(parser), verbose);
    qCDebug(logApp).noquote() << "Kindling " KINDLING_VERSION " logs to" << logging::file();
    const std::jthread explaining = explainSlowStop(invocation.interrupt);
    Result<Exit> exit = dispatch(parser, root, invocation);
    if (!exit && !exit.error().isBadInput()) // the message may quote the user's files
        qCWarning(logApp).noquote() << "The command failed. Kind of error:" << qt(nameOf(exit.error().kind));
    return exit;
}

} // namespace

Handler quitOnInterrupt(Handler handler)
{
    return [handler = std::move(handler)](const Invocation &invocation) {
        const std::stop_callback quit(invocation.interrupt, [&] {
            invocation.output.error({Error::Kind::Interrupted, Tr::tr("The command was interrupted.")});
            std::_Exit(std::to_underlying(Exit::Failure));
        });
        return handler(invocation);
    };
}

Exit runCommandLine(QStringList words, const std::stop_token &interrupt)
{
    QStringList passedOn;
    if (const qsizetype divider = words.indexOf("--"); divider >= 0) {
        passedOn = words.sliced(divider + 1);
        words.resize(divider);
    }
    const bool json = words.removeAll("--json") > 0;
    const bool verbose = words.removeAll("--verbose") > 0;
    Invocation invocation{.passedOn = passedOn, .output = Output(json), .interrupt = interrupt};
    const Result<Exit> exit = parseAndRun(words, verbose, invocation);
    if (exit)
        return *exit;
    invocation.output.error(exit.error());
    return exit.error().isBadInput() ? Exit::BadInput : Exit::Failure;
}

} // namespace kindling::cli
