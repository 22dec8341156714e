#pragma once

#include "remote/ssh/endpoint.h"
#include "remote/ssh/framing.h"
#include "remote/ssh/login_shell.h"
#include "remote/ssh/terminal_request.h"

#include <stop_token>

namespace kindling::ssh {

/// An SSH connection that has logged in, and carries the streams of one shell at a time. Any thread may call it, but
/// only one at a time.
class Transport
{
public:
    Transport() = default;
    virtual ~Transport() = default;
    Q_DISABLE_COPY_MOVE(Transport)

    /// Starts shellCommand(). Unless it was stopped, a failure means that the connection is of no more use.
    virtual Result<> openShell(const std::stop_token &stop) = 0;
    virtual bool hasShell() = 0;
    virtual void closeShell() = 0;

    virtual Result<> send(QByteArrayView bytes, const std::stop_token &stop) = 0;
    /// Waits a moment for the shell's output, and adds it to `frame`.
    virtual Result<> receive(Frame &frame) = 0;

    /// Unlike the other calls, this one and the terminal's own may be made at any time. The terminal must not outlive
    /// the transport.
    virtual Result<std::unique_ptr<Pty>> openTerminal(const TerminalRequest &request, const std::stop_token &stop) = 0;

    /// Does not block. Call it every so often, since it also keeps an idle connection alive.
    virtual bool checkConnection() = 0;

    virtual QStringList fingerprints() const = 0;

protected:
    /// Commands go by standard input, so the user's own shell, which may be tcsh, never has to parse them.
    static QString shellCommand() { return bashWithoutProfiles + QString(" -s"); }

    /// A server that allows only one channel may not have released the previous one yet.
    static constexpr int shellTries = 20;
    static constexpr std::chrono::milliseconds shellRetryPause{250};

    /// Routers drop an idle connection.
    static constexpr std::chrono::seconds keepAliveInterval{10};
};

/// Logs how a login to one host ended. `program` is "libssh" or "OpenSSH".
void logLogin(const Endpoint &endpoint, const char *program, const Result<> &result, std::chrono::milliseconds time);

} // namespace kindling::ssh
