#pragma once

#include "base/qt_json.h"
#include "base/result.h"

#include <libssh/libssh.h>

#include <memory>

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
    ssh_set_blocking(session, 0); // a server that hangs must not hold up the goodbye
    ssh_disconnect(session);
    ssh_free(session);
}

using SessionHandle = std::unique_ptr<ssh_session_struct, Release<closeSession>>;
using ChannelHandle = std::unique_ptr<ssh_channel_struct, Release<ssh_channel_free>>;
using KeyHandle = std::unique_ptr<ssh_key_struct, Release<ssh_key_free>>;

/// `attempt` is a sentence without its full stop, to which libssh's own words are added.
inline std::unexpected<Error> networkError(ssh_session session, const QString &attempt)
{
    const QString reason = qt(ssh_get_error(session)).trimmed();
    return fail(Error::Kind::Network, reason.isEmpty() ? attempt + '.' : attempt + ": " + reason + '.');
}

inline void setTimeout(ssh_session session, std::chrono::seconds timeout)
{
    const long seconds = timeout.count();
    ssh_options_set(session, SSH_OPTIONS_TIMEOUT, &seconds);
}

} // namespace kindling::ssh
