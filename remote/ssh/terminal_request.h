#pragma once

#include "base/pty.h"

#include <memory>

namespace kindling::ssh {

struct TerminalRequest
{
    QString command; ///< for the account's own shell to parse; empty for that shell itself
    QSize size;
};

} // namespace kindling::ssh
