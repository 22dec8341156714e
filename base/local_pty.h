#pragma once

#include "base/programs.h"
#include "base/pty.h"

#include <memory>

namespace kindling {

/// Starts a program on this computer, in a session of its own.
Result<std::unique_ptr<Pty>> startInPty(const Command &command, QSize size);

} // namespace kindling
