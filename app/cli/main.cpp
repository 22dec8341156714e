#include "app/cli/command.h"
#include "base/installation.h"

#include <QFile>

#include <unistd.h>

#include <csignal>
#include <thread>

namespace kindling::cli {
namespace {

sigset_t endingSignals()
{
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        sigaddset(&set, signal);
    return set;
}

/// The first signal asks the command to stop in good order. The second ends the process.
std::stop_token watchForInterrupts()
{
    const sigset_t set = endingSignals();
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
    std::signal(SIGPIPE, SIG_IGN); // `kindling run ... | head` must not abandon the run
    std::stop_source source;
    std::thread([set, source]() mutable {
        for (int signal = 0; sigwait(&set, &signal) == 0;) {
            if (!source.request_stop())
                std::_Exit(128 + signal);
        }
    }).detach();
    return source.get_token();
}

/// The window is a program of its own, so that commands do not have to load Qt's widgets.
Error openWindow()
{
    const auto isSet = [](const char *name) { return !qEnvironmentVariableIsEmpty(name); };
    if (!isSet("DISPLAY") && !isSet("WAYLAND_DISPLAY") && !isSet("QT_QPA_PLATFORM"))
        return {Error::Kind::Usage, Tr::tr("There is no display to open the window on."),
                Tr::tr("`kindling --help` lists the commands.")};
    const QString program = installation::program("kindling-window");
    const QByteArray path = QFile::encodeName(program);
    ::execl(path.constData(), path.constData(), nullptr);
    return {Error::Kind::Unavailable, Tr::tr("Cannot start %1: %2.").arg(program, qt_error_string(errno))};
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
    if (qEnvironmentVariableIsEmpty("LANG") && qEnvironmentVariableIsEmpty("LC_CTYPE"))
        qputenv("LC_CTYPE", "C.UTF-8"); // Qt would choose it too, with four lines of complaint
    int onlyName = 1;
    const QCoreApplication application(onlyName, argv);

    if (words.isEmpty()) {
        const kindling::Error error = openWindow();
        Output(false).error(error);
        return static_cast<int>(error.isBadInput() ? Exit::BadInput : Exit::Failure);
    }
    return static_cast<int>(runCommandLine(words, watchForInterrupts()));
}
