#pragma once

#include "remote/ssh/libssh/fair_mutex.h"
#include "remote/ssh/libssh/handles.h"
#include "remote/ssh/terminal_request.h"

namespace kindling::ssh {

/// Opens a channel with a pty. Every use of `session`, by any thread, must hold `mutex`.
Result<std::unique_ptr<Pty>> openChannelPty(ssh_session session, FairMutex &mutex, const Endpoint &destination,
                                            const TerminalRequest &request, const std::stop_token &stop);

} // namespace kindling::ssh
