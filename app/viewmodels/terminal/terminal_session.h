#pragma once

#include "app/viewmodels/latest_task.h"
#include "app/viewmodels/terminal/terminal_screen.h"
#include "base/pty.h"

namespace kindling {

/// A shell and its screen, for a thread that must not block. The shell is read only as fast as the screen takes its
/// output, so a flood waits at the other end. Destroying this hangs up.
class TerminalSession final : public QObject
{
    Q_OBJECT

public:
    enum class State : std::uint8_t { NotStarted, Connecting, Open, Ended };

    /// Runs on another thread. It is destroyed there too, after the shell that it opened.
    using Opener = std::function<Result<std::unique_ptr<Pty>>(
        QSize size, const std::function<void(const QString &)> &announce, const std::stop_token &stop)>;

    explicit TerminalSession(Opener opener);

    TerminalScreen &screen() { return m_screen; }
    State state() const { return m_state; }
    /// Why it has ended, unless the shell simply exited.
    const std::optional<Error> &failure() const { return m_failure; }

    /// Opens a shell, unless one is open or on its way. What the screen shows is kept.
    void start();

signals:
    void stateChanged();

private:
    struct Link;

    static Result<> relay(Pty &pty, Link &link, const std::function<void(const QByteArray &)> &deliver,
                          const std::stop_token &stop);
    void setState(State state);

    Opener m_opener;
    TerminalScreen m_screen;
    State m_state = State::NotStarted;
    std::optional<Error> m_failure;
    std::shared_ptr<Link> m_link;
    LatestTask m_relaying;
};

} // namespace kindling
