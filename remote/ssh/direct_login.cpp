#include "remote/ssh/direct_login.h"

#include "base/log.h"
#include "base/programs.h"
#include "remote/ssh/errors.h"
#include "remote/ssh/libssh/libssh_transport.h"
#include "remote/ssh/openssh/openssh_transport.h"

#include <QDeadlineTimer>

namespace kindling::ssh {
namespace {

using namespace std::chrono_literals;

constexpr qsizetype maxReplyBytes = 128 << 20;
constexpr qint64 chunkBytes = 256 << 10;
constexpr auto longestCheck = 10s; // a laptop that has changed networks should soon log in again

Result<std::unique_ptr<Transport>> openTransport(const Route &route, Prompter &user, const std::stop_token &stop)
{
    QString reason = "your own ssh has a connection open";
    if (std::ranges::none_of(route, [&](const Endpoint &hop) { return hasOpenMaster(hop, stop); })) {
        Result<std::unique_ptr<Transport>> transport = openWithLibssh(route, user, stop);
        if (transport || transport.error().kind != Error::Kind::Unavailable)
            return transport;
        reason = transport.error().message;
    }
    qCInfo(logSsh).noquote() << "Using OpenSSH for" << route.last().host + ", because" << reason;
    return openWithOpenSsh(route, user, stop);
}

} // namespace

void logLogin(const Endpoint &endpoint, const char *program, const Result<> &result, std::chrono::milliseconds time)
{
    const QString login = QString("Login to %1 port %2").arg(endpoint.host, QString::number(endpoint.port));
    if (result)
        qCInfo(logSsh).noquote() << login << "succeeded in" << time.count() << "ms, with" << program;
    else
        qCInfo(logSsh).noquote().nospace()
            << login << " failed after " << time.count() << " ms: " << result.error().message << " (" << program << ')';
}

DirectLogin::DirectLogin(Endpoint destination, std::unique_ptr<Transport> transport)
    : m_destination(std::move(destination)), m_transport(std::move(transport))
{}

Result<std::unique_ptr<DirectLogin>> DirectLogin::open(const Route &route, Prompter &user, const std::stop_token &stop)
{
    KINDLING_ASSIGN(std::unique_ptr<DirectLogin> login, openWithoutShell(route, user, stop));
    const std::scoped_lock lock(login->m_mutex);
    if (const Result<> opened = login->openShell(stop); !opened) {
        qCInfo(logSsh).noquote() << "No shell:" << opened.error().message;
        return std::unexpected(opened.error());
    }
    return login;
}

Result<std::unique_ptr<DirectLogin>> DirectLogin::openWithoutShell(const Route &route, Prompter &user,
                                                                   const std::stop_token &stop)
{
    KINDLING_ASSIGN(std::unique_ptr<Transport> transport, openTransport(route, user, stop));
    std::unique_ptr<DirectLogin> login(new DirectLogin(route.last(), std::move(transport)));
    login->m_watcher = std::jthread([self = login.get()](const std::stop_token &end) { self->watchConnection(end); });
    return login;
}

Result<std::unique_ptr<Pty>> DirectLogin::openTerminal(const TerminalRequest &request, const std::stop_token &stop)
{
    return m_broken ? connectionBroke(m_destination.host) : m_transport->openTerminal(request, stop);
}

Result<Reply> DirectLogin::run(const QString &script, const RunOptions &options)
{
    const std::unique_lock lock = lockUnlessStopped(m_mutex, options.stop);
    return lock ? runInShell(script, options) : interrupted();
}

Result<> DirectLogin::renew(const std::stop_token &stop)
{
    const std::unique_lock lock = lockUnlessStopped(m_mutex, stop);
    if (!lock)
        return interrupted();
    std::stop_source giveUp;
    const std::stop_callback passOn(stop, [&] { giveUp.request_stop(); });
    const std::jthread timer([&](const std::stop_token &answered) {
        if (sleepFor(std::min(m_destination.timeout, longestCheck), answered))
            giveUp.request_stop();
    });
    if (!runInShell("true", {.stop = giveUp.get_token()})) {
        if (stop.stop_requested())
            return interrupted();
        m_broken = true;
        return connectionBroke(m_destination.host);
    }
    m_transport->closeShell();
    return openShell(stop);
}

Result<> DirectLogin::openShell(const std::stop_token &stop)
{
    const Result<> opened = m_transport->openShell(stop);
    if (opened)
        return m_transport->send(readProfiles, {}); // not stopped halfway, which would leave the shell within a command
    m_broken = opened.error().kind != Error::Kind::Interrupted;
    return opened;
}

Result<Reply> DirectLogin::runInShell(const QString &script, const RunOptions &options)
{
    if (m_broken)
        return connectionBroke(m_destination.host);
    if (!m_transport->hasShell()) // some sites end a shell that is idle
        KINDLING_TRY(openShell(options.stop));

    Frame frame;
    Result<Reply> reply = sendCommand(frame, script, options).and_then([&] { return awaitReply(frame, options); });
    if (!reply) {
        // The shell may still be running the script, so it is closed. Opening the next one tests the login.
        m_transport->closeShell();
        m_broken = !m_transport->checkConnection();
    }
    return reply;
}

Result<> DirectLogin::sendCommand(const Frame &frame, const QString &script, const RunOptions &options)
{
    if (options.input && !options.input->seek(0))
        return cannotReadInput(*options.input);
    const qint64 inputBytes = options.input ? options.input->size() : 0;
    KINDLING_TRY(m_transport->send(frame.wrap(script, inputBytes), options.stop));
    for (qint64 sent = 0; sent < inputBytes;) {
        const QByteArray chunk = options.input->read(std::min(chunkBytes, inputBytes - sent));
        if (options.stop.stop_requested())
            return interrupted();
        if (chunk.isEmpty())
            return cannotReadInput(*options.input);
        KINDLING_TRY(m_transport->send(chunk, options.stop));
        sent += chunk.size();
        if (options.sent)
            options.sent(sent);
    }
    return {};
}

Result<Reply> DirectLogin::awaitReply(Frame &frame, const RunOptions &options)
{
    const std::chrono::seconds allowedSilence = options.timeoutFactor * m_destination.timeout;
    for (QDeadlineTimer silence(allowedSilence);;) {
        const qsizetype before = frame.size();
        KINDLING_TRY(m_transport->receive(frame));
        const bool received = frame.size() > before;
        if (std::optional<Reply> reply = frame.reply()) {
            if (options.output)
                options.output(std::exchange(reply->output, {}));
            return *std::move(reply);
        }
        if (options.output)
            frame.flushOutput(options.output);
        if (received)
            silence.setRemainingTime(allowedSilence);
        if (options.stop.stop_requested())
            return interrupted();
        if (silence.hasExpired())
            return stoppedAnswering(m_destination.host);
        if (frame.size() > maxReplyBytes)
            return fail(Error::Kind::Network, Tr::tr("A command on %1 printed more than %2 MiB, which is the limit.")
                                                  .arg(m_destination.host, QString::number(maxReplyBytes >> 20)));
    }
}

void DirectLogin::watchConnection(const std::stop_token &stop)
{
    while (sleepFor(1s, stop) && !m_broken) {
        if (const std::unique_lock lock(m_mutex, std::try_to_lock); lock && !m_transport->checkConnection()) {
            m_broken = true;
            qCInfo(logSsh).noquote() << connectionBroke(m_destination.host).error().message;
        }
    }
}

} // namespace kindling::ssh
