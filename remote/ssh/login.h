#pragma once

#include "remote/ssh/remote_shell.h"
#include "remote/ssh/terminal_request.h"

namespace kindling::ssh {

/// A login behind a Connection: this process's own, or one that is kept between commands.
class Login : public RemoteShell
{
public:
    virtual Result<std::unique_ptr<Pty>> openTerminal(const TerminalRequest &request, const std::stop_token &stop) = 0;
    virtual bool isBroken() const = 0;
    virtual QStringList fingerprints() const = 0;
};

} // namespace kindling::ssh
