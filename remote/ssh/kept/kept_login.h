#pragma once

#include "remote/ssh/login.h"
#include "remote/ssh/message.h"

#include <memory>

namespace kindling::ssh {

/// A login that a kindling-login process holds, so that it outlives this command. Each call is one connection to that
/// process, and hanging up stops the call.
class KeptLogin final : public Login
{
public:
    /// Takes up the cluster's kept login if it still works, and otherwise makes one. Returns null if no login can be
    /// kept, as on a full disk.
    static Result<std::unique_ptr<KeptLogin>> open(const QString &cluster, const Route &route, Prompter &user,
                                                   const std::stop_token &stop);

    Result<Reply> run(const QString &script, const RunOptions &options = {}) override;
    Result<std::unique_ptr<Pty>> openTerminal(const TerminalRequest &request, const std::stop_token &stop) override;
    bool isBroken() const override { return m_broken; }
    QStringList fingerprints() const override { return m_fingerprints; }

private:
    using Responder = std::function<Result<Message>(const Message &)>;

    explicit KeptLogin(QString host) : m_host(std::move(host)) {}

    Result<> attach(const QString &socket, const Message &request, Prompter &user, const std::stop_token &stop);
    bool resume(const QString &socket, const std::stop_token &stop);
    Result<Message> call(const Message &request, const Responder &respond, const std::stop_token &stop);

    QString m_host;
    QString m_socket;
    QStringList m_fingerprints;
    std::atomic<bool> m_broken = false;
};

} // namespace kindling::ssh
