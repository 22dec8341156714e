#pragma once

#include "remote/ssh/message.h"
#include "remote/ssh/terminal_request.h"

namespace kindling::ssh {

/// Opens a terminal on the login that the kindling-login at `socket` holds.
Result<std::unique_ptr<Pty>> openKeptPty(const QString &socket, const QString &host, const TerminalRequest &request,
                                         const std::stop_token &stop);

} // namespace kindling::ssh
