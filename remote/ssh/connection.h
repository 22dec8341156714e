#pragma once

#include "remote/ssh/command_log.h"
#include "remote/ssh/endpoint.h"
#include "remote/ssh/login.h"
#include "remote/ssh/prompter.h"

#include <memory>
#include <mutex>

namespace kindling::ssh {

QString libraryVersion();

/// One login, with one bash login shell that runs every command and carries every file. So a command costs one round
/// trip, the login scripts run once, one channel is enough, and neither a banner nor a missing SFTP server matters.
///
/// Calls block, so never make one on the GUI thread. Threads may share a connection: calls are serialised.
class Connection final : public RemoteShell
{
public:
    static Result<std::unique_ptr<Connection>> open(const Route &route, Prompter &user = Prompter::nobody(),
                                                    const std::stop_token &stop = {});

    /// Like open(), but if `user` keeps logins, this one is shared with the user's other commands for the cluster.
    static Result<std::unique_ptr<Connection>> openKept(const QString &cluster, const Route &route, Prompter &user,
                                                        const std::stop_token &stop);

    /// For a terminal on a site that allows one session on a login. Running a command would take that session.
    static Result<std::unique_ptr<Connection>> openForTerminal(const Route &route, Prompter &user,
                                                               const std::stop_token &stop);

    Result<Reply> run(const QString &script, const RunOptions &options = {}) override;

    /// Opens another session, which works while commands run. It must not outlive the connection. An error of the kind
    /// Unavailable means that the site allows no more sessions on this login.
    Result<std::unique_ptr<Pty>> openTerminal(const TerminalRequest &request, const std::stop_token &stop)
    {
        return m_login->openTerminal(request, stop);
    }

    /// True once a failure was detected. The caller must then open a new connection.
    bool isBroken() const { return m_login->isBroken(); }

    /// The verified fingerprint of each host on the route. Empty for a connection that the user's own ssh has made.
    QStringList fingerprints() const { return m_login->fingerprints(); }

private:
    Connection(const Route &route, std::unique_ptr<Login> login);

    std::unique_ptr<Login> m_login;
    std::timed_mutex m_mutex;
    CommandLog m_log;
};

} // namespace kindling::ssh
