#pragma once

#include "app/cli/output.h"

#include <QMap>

#include <functional>
#include <stop_token>

namespace kindling::cli {

enum class Exit : std::uint8_t { Success = 0, Failure = 1, BadInput = 2 };

/// A command's arguments. Values are text, and each command parses them by the same rules as values in a file.
struct Invocation
{
    QMap<QString, QStringList> given; ///< by the argument's name: "FILE", "--on"
    QStringList passedOn;             ///< whatever followed --
    Output output;
    std::stop_token interrupt; ///< Ctrl+C

    bool has(const QString &name) const { return given.contains(name); }
    QString value(const QString &name) const { return given.value(name).value(given.value(name).size() - 1); }
};

struct Argument
{
    enum class Use : std::uint8_t { Required, Several, AnyNumber, Optional, Repeated, Flag };

    QString name; ///< "FILE" is positional. "--output,-o" is looked up by its first name
    Use use = Use::Optional;
    QString valueName;
    QString help;
};

using Handler = std::function<Result<Exit>(const Invocation &)>;

/// For a command that does not watch Invocation::interrupt, and has nothing to clean up: Ctrl+C ends the process.
Handler quitOnInterrupt(Handler handler);

/// Commands are plain descriptions, so that only command_line.cpp has to compile CLI11.
struct Subcommand
{
    QString name;
    QString help;
    QList<Argument> arguments;
    Handler run;
    QList<Subcommand> subcommands;
};

Subcommand backupCommand();
Subcommand cancelCommand();
Subcommand cardsCommand();
Subcommand classCommand();
Subcommand clusterCommand();
Subcommand collectCommand();
Subcommand courseCommand();
Subcommand cudaCommand();
Subcommand dataCommand();
Subcommand deleteCommand();
Subcommand diagnoseCommand();
Subcommand doctorCommand();
Subcommand exportCommand();
Subcommand fitCommand();
Subcommand handInCommand();
Subcommand lintCommand();
Subcommand logoutCommand();
Subcommand packagesCommand();
Subcommand practiceCommand();
Subcommand preflightCommand();
Subcommand renameCommand();
Subcommand restoreCommand();
Subcommand resumeCommand();
Subcommand runCommand();
Subcommand runsCommand();
Subcommand workshopCommand();

/// Parses the words after the program's name, and runs the command that they name.
Exit runCommandLine(QStringList words, const std::stop_token &interrupt);

} // namespace kindling::cli
