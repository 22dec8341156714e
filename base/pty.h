#pragma once

#include "base/result.h"

#include <QSize>

#include <chrono>
#include <optional>

namespace kindling {

/// A program behind a pseudo-terminal, on this computer or on a cluster. Destroying it hangs up. It belongs to the
/// thread that opened it. Sizes are in columns and rows.
class Pty
{
public:
    static constexpr const char *terminalType = "xterm-256color";

    /// The longest wait in exchange(), and so the longest delay of a key.
    static constexpr std::chrono::milliseconds longestWait{15};
    static constexpr int mostBytes = 32 << 10;

    Pty() = default;
    virtual ~Pty() = default;
    Q_DISABLE_COPY_MOVE(Pty)

    /// Sends what was typed, and returns the output, which may be empty. std::nullopt once the program has ended.
    /// Input that the program is not ready for is kept, so a long paste never blocks the output.
    virtual Result<std::optional<QByteArray>> exchange(QByteArrayView typed, QSize size) = 0;
};

} // namespace kindling
