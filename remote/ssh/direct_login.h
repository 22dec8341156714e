#pragma once

#include "remote/ssh/login.h"
#include "remote/ssh/prompter.h"
#include "remote/ssh/transport.h"

#include <memory>
#include <mutex>
#include <thread>

namespace kindling::ssh {

/// A login that belongs to this process. It goes through libssh, or through OpenSSH where libssh cannot do what the
/// user's `ssh` does. Threads may share it: calls are serialised.
class DirectLogin final : public Login
{
public:
    static Result<std::unique_ptr<DirectLogin>> open(const Route &route, Prompter &user, const std::stop_token &stop);
    /// Leaves the first session free for a terminal.
    static Result<std::unique_ptr<DirectLogin>> openWithoutShell(const Route &route, Prompter &user,
                                                                 const std::stop_token &stop);

    Result<Reply> run(const QString &script, const RunOptions &options = {}) override;
    Result<std::unique_ptr<Pty>> openTerminal(const TerminalRequest &request, const std::stop_token &stop) override;
    bool isBroken() const override { return m_broken; }
    QStringList fingerprints() const override { return m_transport->fingerprints(); }

    /// Checks that the server still answers, and starts a new shell, which reads the user's profile as it is now.
    Result<> renew(const std::stop_token &stop);

private:
    DirectLogin(Endpoint destination, std::unique_ptr<Transport> transport);

    Result<> openShell(const std::stop_token &stop);
    Result<Reply> runInShell(const QString &script, const RunOptions &options);
    Result<> sendCommand(const Frame &frame, const QString &script, const RunOptions &options);
    Result<Reply> awaitReply(Frame &frame, const RunOptions &options);
    void watchConnection(const std::stop_token &stop);

    Endpoint m_destination;
    std::unique_ptr<Transport> m_transport;
    std::timed_mutex m_mutex;
    std::atomic<bool> m_broken = false;
    std::jthread m_watcher;
};

} // namespace kindling::ssh
