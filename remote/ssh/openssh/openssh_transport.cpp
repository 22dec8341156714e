#include "remote/ssh/openssh/openssh_transport.h"

#include "base/files.h"
#include "base/local_pty.h"
#include "base/programs.h"
#include "remote/ssh/configuration.h"
#include "remote/ssh/errors.h"
#include "remote/ssh/openssh/askpass.h"
#include "remote/ssh/openssh/command_lines.h"
#include "remote/ssh/openssh/ssh_process.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QFileInfo>

namespace kindling::ssh {
namespace {

class OpenSshTransport final : public Transport
{
public:
    explicit OpenSshTransport(Endpoint destination)
        : m_destination(std::move(destination)), m_controlPath(m_destination.controlPath)
    {}

    Result<> startMaster(const Route &route, Prompter &user, const std::stop_token &stop)
    {
        KINDLING_TRY(makeFolder(QFileInfo(m_destination.knownHostsFiles.first()).path()));
        AskPass askPass(route, user, stop);
        KINDLING_ASSIGN(const QProcessEnvironment environment, askPass.start());
        m_controlPath = m_folder.filePath("master");
        m_master.emplace();
        KINDLING_TRY(m_master->start(masterArguments(route, m_controlPath, AskPass::program()), environment));
        const Result<> result = awaitLogin(route, askPass, stop);
        if (!result)
            m_master.reset();
        m_fingerprints = askPass.fingerprints();
        return stop.stop_requested() ? loginInterrupted() : result;
    }

    Result<> openShell(const std::stop_token &stop) override
    {
        for (int attempt = 0; attempt < shellTries && checkConnection(); ++attempt) {
            m_hasUsedSession = true;
            m_shell.emplace();
            KINDLING_TRY(m_shell->start(sharingArguments(m_controlPath, {}, {shellCommand()})));
            const Result<bool> answered = shellAnswers(stop);
            if (answered == true)
                return {};
            closeShell();
            KINDLING_TRY(answered);
            if (!sleepFor(shellRetryPause, stop))
                return interrupted();
        }
        if (!checkConnection())
            return connectionBroke(m_destination.host);
        return fail(Error::Kind::Network,
                    Tr::tr("%1 did not start a shell on OpenSSH's connection.").arg(m_destination.host),
                    Tr::tr("If the site allows one session on a connection, close your other ssh sessions."));
    }

    bool hasShell() override { return m_shell && m_shell->isRunning(); }
    void closeShell() override { m_shell.reset(); }

    Result<> send(QByteArrayView bytes, const std::stop_token &stop) override
    {
        m_shell->write(bytes);
        QDeadlineTimer silence(m_destination.timeout);
        for (qint64 before = bytes.size(), unsent = 0; (unsent = m_shell->flush()) > 0; before = unsent) {
            if (unsent < before)
                silence.setRemainingTime(m_destination.timeout);
            if (stop.stop_requested())
                return interrupted();
            if (silence.hasExpired())
                return stoppedAnswering(m_destination.host);
        }
        return {}; // if ssh has ended, receive() says so
    }

    Result<> receive(Frame &frame) override
    {
        const SshProcess::Output output = m_shell->read();
        frame.takeOutput(output.standard);
        frame.takeErrors(output.errors);
        if (!output.isOver())
            return {};
        return checkConnection() ? shellEnded(m_destination.host, frame.recentOutput())
                                 : connectionBroke(m_destination.host);
    }

    Result<std::unique_ptr<Pty>> openTerminal(const TerminalRequest &request, const std::stop_token &stop) override
    {
        // Within the terminal, a refusal would look like a shell that has ended.
        const Command probe{sshProgram(), sharingArguments(m_controlPath, {}, {"true"})};
        if (m_hasUsedSession && !runProgram(probe, m_destination.timeout, stop)) {
            if (stop.stop_requested())
                return interrupted();
            return QFile::exists(m_controlPath) ? noRoomForTerminal(m_destination.host)
                                                : connectionBroke(m_destination.host);
        }
        const QStringList command = request.command.isEmpty() ? QStringList() : QStringList{request.command};
        return startInPty({sshProgram(), sharingArguments(m_controlPath, {"-tt", "-q", "-e", "none"}, command)},
                          request.size);
    }

    bool checkConnection() override { return (!m_master || m_master->isRunning()) && QFile::exists(m_controlPath); }

    QStringList fingerprints() const override { return m_fingerprints; }

private:
    /// ssh makes the control socket once it has logged in.
    Result<> awaitLogin(const Route &route, AskPass &askPass, const std::stop_token &stop)
    {
        const std::chrono::seconds allowedSilence = 4 * m_destination.timeout; // while the user finds their phone
        QByteArray errors;
        qsizetype shown = 0;
        const auto takeNotes = [&] {
            errors += m_master->read().errors;
            return QString::fromUtf8(errors.sliced(std::exchange(shown, errors.size()))).remove('\r').trimmed();
        };
        for (QDeadlineTimer silence(allowedSilence); !QFile::exists(m_controlPath) && !stop.stop_requested();) {
            KINDLING_ASSIGN(const bool wasAsked, askPass.serve(takeNotes));
            if (wasAsked)
                silence.setRemainingTime(allowedSilence);
            if (!m_master->isRunning()) {
                takeNotes();
                return std::unexpected(explainFailure(QString::fromUtf8(errors), route, askPass.sentSecret()));
            }
            if (const auto silent = stoppedAnswering(m_destination.host); silence.hasExpired())
                return askPass.sentSecret() ? failedAfterSecret(silent.error().message) : silent;
        }
        return {};
    }

    /// False if ssh ends first. The output is dropped, like any that comes before a command's.
    Result<bool> shellAnswers(const std::stop_token &stop)
    {
        m_shell->write("echo\n");
        for (const QDeadlineTimer deadline(m_destination.timeout); !deadline.hasExpired();) {
            const SshProcess::Output output = m_shell->read();
            if (!output.standard.isEmpty() || output.isOver())
                return !output.isOver();
            if (stop.stop_requested())
                return interrupted();
        }
        return stoppedAnswering(m_destination.host);
    }

    Endpoint m_destination;
    QStringList m_fingerprints;
    QTemporaryDir m_folder{socketFolderPattern()};
    QString m_controlPath;
    std::optional<SshProcess> m_master; ///< absent if the connection is the user's own
    std::optional<SshProcess> m_shell;
    std::atomic<bool> m_hasUsedSession = false;
};

} // namespace

bool hasOpenMaster(const Endpoint &endpoint, const std::stop_token &stop)
{
    return QFile::exists(endpoint.controlPath)
           && runProgram(
               {.program = sshProgram(), .arguments = sharingArguments(endpoint.controlPath, {"-O", "check"})},
               endpoint.timeout, stop);
}

Result<std::unique_ptr<Transport>> openWithOpenSsh(const Route &route, Prompter &user, const std::stop_token &stop)
{
    QElapsedTimer timer;
    timer.start();
    auto transport = std::make_unique<OpenSshTransport>(route.last());
    const Result<> result = hasOpenMaster(route.last(), stop) ? Result<>() : transport->startMaster(route, user, stop);
    logLogin(route.last(), "OpenSSH", result, std::chrono::milliseconds(timer.elapsed()));
    KINDLING_TRY(result);
    return transport;
}

} // namespace kindling::ssh
