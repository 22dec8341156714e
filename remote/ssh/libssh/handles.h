#pragma once

#include "base/qt_json.h"
#include "remote/ssh/errors.h"

#include <QDeadlineTimer>

#include <libssh/libssh.h>

#include <memory>
#include <stop_token>

namespace kindling::ssh {

template<auto release>
struct Release
{
    template<typename T>
    void operator()(T *handle) const
    {
        release(handle);
    }
};

inline void closeSession(ssh_session session)
{
    ssh_set_blocking(session, 0); // a hung server must not block the disconnect
    ssh_disconnect(session);
    ssh_free(session);
}

using SessionHandle = std::unique_ptr<ssh_session_struct, Release<closeSession>>;
using ChannelHandle = std::unique_ptr<ssh_channel_struct, Release<ssh_channel_free>>;
using KeyHandle = std::unique_ptr<ssh_key_struct, Release<ssh_key_free>>;

/// While this lives, calls on the session return at once.
class NonBlocking
{
public:
    explicit NonBlocking(ssh_session session) : m_session(session) { ssh_set_blocking(session, 0); }
    ~NonBlocking() { ssh_set_blocking(m_session, 1); }
    Q_DISABLE_COPY_MOVE(NonBlocking)

private:
    ssh_session m_session;
};

/// `attempt` is a sentence without its full stop. libssh's message is appended to it.
inline std::unexpected<Error> networkError(ssh_session session, const QString &attempt)
{
    const QString reason = qt(ssh_get_error(session)).trimmed();
    return fail(Error::Kind::Network, reason.isEmpty() ? attempt + '.' : attempt + ": " + reason + '.');
}

/// How long a blocking call waits. It then returns SSH_AGAIN, and can be called again to go on.
inline void setTimeout(ssh_session session, std::chrono::milliseconds timeout)
{
    const long seconds = timeout.count() / 1000;
    const long microseconds = timeout.count() % 1000 * 1000;
    ssh_options_set(session, SSH_OPTIONS_TIMEOUT, &seconds);
    ssh_options_set(session, SSH_OPTIONS_TIMEOUT_USEC, &microseconds);
}

/// The timeout of a session that is logged in. It is short, so that every wait can check for a stop.
inline constexpr std::chrono::milliseconds waitSlice(50);

/// Repeats a libssh call while it returns SSH_AGAIN. Returns SSH_AGAIN on a timeout or a stop request.
int repeatWhileAgain(std::invocable auto call, std::chrono::seconds limit, const std::stop_token &stop)
{
    const QDeadlineTimer deadline(limit);
    int result = call();
    while (result == SSH_AGAIN && !stop.stop_requested() && !deadline.hasExpired())
        result = call();
    return result;
}

/// The error of a login that OpenSSH may still make. `reason` is for the log.
inline std::unexpected<Error> needsOpenSsh(const QString &reason)
{
    return fail(Error::Kind::Unavailable, reason);
}

} // namespace kindling::ssh
