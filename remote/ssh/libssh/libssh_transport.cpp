#include "remote/ssh/libssh/libssh_transport.h"

#include "base/programs.h"
#include "remote/ssh/connection.h"
#include "remote/ssh/libssh/channel_pty.h"
#include "remote/ssh/libssh/handshake.h"
#include "remote/ssh/libssh/tunnel.h"

#include <QElapsedTimer>
#include <QRandomGenerator>
#include <QRegularExpression>

namespace kindling::ssh {
namespace {

constexpr qint64 readBytes = 4 << 20; // larger than libssh's window, to avoid moving the unread rest each time
constexpr int connectionTries = 7;

/// Finds what is known to need OpenSSH before anything is asked of the user.
Result<> checkSupport(const Endpoint &endpoint)
{
    static const QRegularExpression runsSsh(R"((?:^|[\s/'"])ssh\s)");
    if (!endpoint.openSshSettings.isEmpty())
        return needsOpenSsh("libssh does not implement " + endpoint.openSshSettings.join(", "));
    if (hasMarkedHostKey(endpoint))
        return needsOpenSsh("libssh does not check host certificates or revoked keys");
    if (endpoint.proxyCommand.contains(runsSsh))
        return needsOpenSsh("the ProxyCommand runs ssh, whose prompts libssh cannot pass on");
    return {};
}

class LibsshTransport final : public Transport
{
public:
    explicit LibsshTransport(Endpoint destination) : m_destination(std::move(destination)) {}
    Q_DISABLE_COPY_MOVE(LibsshTransport)

    ~LibsshTransport() override
    {
        m_shell.reset();
        m_opening.reset();
        while (!m_hops.empty()) // the farthest first
            m_hops.pop_back();
    }

    Result<> logIn(const Endpoint &endpoint, Prompter &user, const std::stop_token &stop)
    {
        KINDLING_TRY(addHop(endpoint, user, stop));
        Result<> result = authenticate(session(), endpoint, user, stop);
        if (result || !mayAcceptPasswordInstead(session(), result.error()))
            return result;
        Endpoint withoutKeys = endpoint;
        withoutKeys.methods.removeAll("publickey");
        m_hops.pop_back();
        KINDLING_TRY(addHop(withoutKeys, user, stop));
        return authenticate(session(), withoutKeys, user, stop);
    }

    Result<> openShell(const std::stop_token &stop) override
    {
        const auto open = [&] { return ssh_channel_open_session(m_opening.get()); };
        const auto startBash = [&] {
            return ssh_channel_request_exec(m_opening.get(), qUtf8Printable(shellCommand()));
        };
        std::unique_lock lock(m_mutex); // this takes a moment, so terminals can wait
        for (int attempt = 0; attempt < shellTries && ssh_is_connected(session()) != 0; ++attempt) {
            if (!m_opening)
                m_opening.reset(ssh_channel_new(session()));
            const int opened = m_opening ? repeatWhileAgain(open, m_destination.timeout, stop) : SSH_ERROR;
            const int started = opened == SSH_OK ? repeatWhileAgain(startBash, m_destination.timeout, stop) : opened;
            if (started == SSH_OK) {
                m_shell = std::move(m_opening);
                return {};
            }
            if (started == SSH_AGAIN && stop.stop_requested())
                return interrupted();
            m_opening.reset();
            if (opened != SSH_ERROR || ssh_get_error_code(session()) != SSH_REQUEST_DENIED)
                break;
            lock.unlock();
            if (!sleepFor(shellRetryPause, stop))
                return interrupted();
            lock.lock();
        }
        return brokenError();
    }

    bool hasShell() override
    {
        if (m_shell && withLock([&] { return ssh_channel_poll(m_shell.get(), 0); }) < 0)
            closeShell();
        return m_shell != nullptr;
    }

    void closeShell() override
    {
        const std::scoped_lock lock(m_mutex);
        const NonBlocking nonBlocking(session());
        m_shell.reset();
    }

    Result<> send(QByteArrayView bytes, const std::stop_token &stop) override
    {
        const auto write = [&] {
            const std::scoped_lock lock(m_mutex);
            const int written =
                ssh_channel_write(m_shell.get(), bytes.data(), static_cast<std::uint32_t>(bytes.size()));
            return written == 0 ? SSH_AGAIN : written; // the server has no room for more yet
        };
        while (!bytes.isEmpty()) {
            const int written = repeatWhileAgain(write, m_destination.timeout, stop);
            if (written == SSH_AGAIN)
                return stop.stop_requested() ? interrupted() : stoppedAnswering(m_destination.host);
            if (written < 0)
                return withLock([&] { return brokenError(); });
            bytes = bytes.sliced(written);
        }
        // Otherwise libssh would buffer megabytes on a slow link, and the wait for them would count as silence.
        const auto flush = [&] { return withLock([&] { return ssh_blocking_flush(session(), waitSlice.count()); }); };
        if (repeatWhileAgain(flush, m_destination.timeout, stop) == SSH_ERROR)
            return withLock([&] { return brokenError(); });
        return {};
    }

    Result<> receive(Frame &frame) override
    {
        const std::scoped_lock lock(m_mutex);
        const int errors = ssh_channel_read_nonblocking(m_shell.get(), m_buffer.data(), readBytes, 1);
        frame.takeErrors(QByteArrayView(m_buffer).first(std::max(errors, 0)));
        const int output = ssh_channel_read_timeout(m_shell.get(), m_buffer.data(), readBytes, 0, errors > 0 ? 0 : 20);
        frame.takeOutput(QByteArrayView(m_buffer).first(std::max(output, 0)));

        if (errors == SSH_ERROR || output == SSH_ERROR || ssh_is_connected(session()) == 0)
            return brokenError();
        if (errors <= 0 && output <= 0 && ssh_channel_is_eof(m_shell.get()) != 0)
            return shellEnded(m_destination.host, frame.recentOutput());
        return {};
    }

    Result<std::unique_ptr<Pty>> openTerminal(const TerminalRequest &request, const std::stop_token &stop) override
    {
        return openChannelPty(session(), m_mutex, m_destination, request, stop);
    }

    bool checkConnection() override
    {
        const std::scoped_lock lock(m_mutex);
        if (ssh_is_connected(session()) == 0)
            return false;
        const NonBlocking nonBlocking(session());
        if (m_nextKeepAlive.hasExpired()) {
            ssh_send_ignore(session(), "");
            m_nextKeepAlive.setRemainingTime(keepAliveInterval);
        }
        // Servers drop a client that does not answer them.
        const std::unique_ptr<ssh_event_struct, Release<ssh_event_free>> event(ssh_event_new());
        ssh_event_add_session(event.get(), session());
        ssh_event_dopoll(event.get(), 0);
        ssh_event_remove_session(event.get(), session());
        return ssh_is_connected(session()) != 0;
    }

    QStringList fingerprints() const override
    {
        QStringList all;
        std::ranges::transform(m_hops, std::back_inserter(all), &Hop::fingerprint);
        return all;
    }

private:
    struct Hop
    {
        std::unique_ptr<Tunnel> tunnel; ///< through the previous hop
        SessionHandle session;
        QString fingerprint;
    };

    ssh_session session() const { return m_hops.back().session.get(); }

    template<typename Call>
    std::invoke_result_t<Call> withLock(Call call)
    {
        const std::scoped_lock lock(m_mutex);
        return call();
    }

    Result<> addHop(const Endpoint &endpoint, Prompter &user, const std::stop_token &stop)
    {
        // No credentials have been sent yet, so a retry is safe. The jitter spreads out the logins of a class.
        for (int attempt = 1;; ++attempt) {
            Hop hop;
            if (!m_hops.empty()) {
                KINDLING_ASSIGN(hop.tunnel, Tunnel::open(session(), endpoint, stop));
            }
            Result<SessionHandle> connected = connectTo(endpoint, hop.tunnel ? hop.tunnel->socket() : -1, stop);
            if (connected) {
                hop.session = *std::move(connected);
                hop.fingerprint = fingerprintOf(hop.session.get());
                m_hops.push_back(std::move(hop));
                return verifyHost(session(), endpoint, user, stop);
            }
            if (!isServerBusy(connected.error()) || attempt == connectionTries)
                return std::unexpected(connected.error());
            const int pause = QRandomGenerator::global()->bounded(50 << attempt, 150 << attempt);
            if (!sleepFor(std::chrono::milliseconds(pause), stop))
                return interrupted();
        }
    }

    std::unexpected<Error> brokenError() const
    {
        return networkError(session(), Tr::tr("The connection to %1 broke").arg(m_destination.host));
    }

    Endpoint m_destination;
    FairMutex m_mutex; ///< for the session, once it has logged in
    std::vector<Hop> m_hops;
    ChannelHandle m_shell;
    ChannelHandle m_opening; ///< kept across a stop, since the server may count it against its limit of channels
    QByteArray m_buffer{readBytes, Qt::Uninitialized};
    QDeadlineTimer m_nextKeepAlive{keepAliveInterval};
};

} // namespace

QString libraryVersion()
{
    return qt(ssh_version(0));
}

Result<std::unique_ptr<Transport>> openWithLibssh(const Route &route, Prompter &user, const std::stop_token &stop)
{
    for (const Endpoint &endpoint : route)
        KINDLING_TRY(checkSupport(endpoint));
    auto transport = std::make_unique<LibsshTransport>(route.last());
    for (const Endpoint &endpoint : route) {
        QElapsedTimer timer;
        timer.start();
        const Result<> result = transport->logIn(endpoint, user, stop);
        logLogin(endpoint, "libssh", result, std::chrono::milliseconds(timer.elapsed()));
        KINDLING_TRY(result);
    }
    return transport;
}

} // namespace kindling::ssh
