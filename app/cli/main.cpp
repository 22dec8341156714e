#include "app/cli/command.h"
#include "base/installation.h"
#include "base/log.h"
#include "base/platform.h"

#include <QFile>

namespace kindling::cli {
namespace {

/// The window is a program of its own, so that commands do not have to load Qt's widgets.
Error openWindow(const QStringList &options)
{
    if (!platform::hasDisplay())
        return {Error::Kind::Usage, Tr::tr("There is no display to open the window on."),
                Tr::tr("`kindling --help` lists the commands.")};
    const QString program = installation::program("kindling-window");
    return {Error::Kind::Unavailable,
            Tr::tr("Cannot start %1: %2.").arg(program, platform::execProgram(program, options))};
}

} // namespace
} // namespace kindling::cli

int main(int argc, char *argv[])
{
    using namespace kindling::cli;
    // Qt would take some options for its own, and the arguments after -- are a script's.
    QStringList words;
    for (const char *word : std::span(argv, argc).subspan(1))
        words << QString::fromUtf8(word);
    kindling::logging::hideLocaleWarning();
    int qtArgumentCount = 1;
    const QCoreApplication application(qtArgumentCount, argv);

    if (words.isEmpty() || words == QStringList{"--verbose"}) {
        const kindling::Error error = openWindow(words);
        Output(false).error(error);
        return static_cast<int>(error.isBadInput() ? Exit::BadInput : Exit::Failure);
    }
    return static_cast<int>(runCommandLine(words, kindling::platform::watchForInterrupts()));
}
