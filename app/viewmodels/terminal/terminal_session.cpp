#include "app/viewmodels/terminal/terminal_session.h"

#include <QScopeGuard>
#include <QSemaphore>

namespace kindling {

/// What the two threads share.
struct TerminalSession::Link
{
    std::mutex mutex;
    QByteArray typed;
    QSize size;
    QSemaphore roomForOutput{2}; ///< in deliveries

    std::pair<QByteArray, QSize> takeInput()
    {
        const std::scoped_lock lock(mutex);
        return {std::exchange(typed, {}), size};
    }
};

TerminalSession::TerminalSession(Opener opener) : m_opener(std::move(opener)), m_link(std::make_shared<Link>())
{
    connect(&m_screen, &TerminalScreen::inputReady, this, [this](const QByteArray &bytes) {
        constexpr qsizetype mostWaitingBytes = 16 << 20; // a server can ask for reports without end
        if (const std::scoped_lock lock(m_link->mutex); m_link->typed.size() < mostWaitingBytes)
            m_link->typed += bytes;
    });
    connect(&m_screen, &TerminalScreen::changed, this, [this] {
        const std::scoped_lock lock(m_link->mutex);
        m_link->size = m_screen.size();
    });
}

void TerminalSession::start()
{
    if (m_relaying.isRunning())
        return;
    m_failure.reset();
    if (m_state != State::NotStarted) // the keys that start the first connection are not lost
        m_link = std::make_shared<Link>();
    m_link->size = m_screen.size();
    setState(State::Connecting);

    const auto announce = [this](const QString &activity) { m_screen.showNote(activity); };
    const auto opened = [this](State state) { setState(state); };
    const auto deliver = [this](const QByteArray &output) {
        m_screen.show(output);
        m_link->roomForOutput.release();
    };
    m_relaying.start(
        [=, opener = m_opener, link = m_link, size = m_screen.size()](const std::stop_token &stop) mutable -> Result<> {
            // A terminal stays open for hours, so it does not count against the pool's limit.
            QThreadPool::globalInstance()->releaseThread();
            const auto countAgain = qScopeGuard([] { QThreadPool::globalInstance()->reserveThread(); });
            const Opener open = std::exchange(opener, {});
            KINDLING_ASSIGN(const std::unique_ptr<Pty> pty, open(size, LatestTask::relay(announce, stop), stop));
            LatestTask::relay(opened, stop)(State::Open);
            return relay(*pty, *link, LatestTask::relay(deliver, stop), stop);
        },
        [this](const Result<> &result) {
            m_failure = result ? std::nullopt : std::optional(result.error());
            m_screen.restoreModes();
            setState(State::Ended);
        });
}

Result<> TerminalSession::relay(Pty &pty, Link &link, const std::function<void(const QByteArray &)> &deliver,
                                const std::stop_token &stop)
{
    while (!stop.stop_requested()) {
        if (!link.roomForOutput.tryAcquire(1, Pty::longestWait))
            continue;
        const auto [typed, size] = link.takeInput();
        KINDLING_ASSIGN(const std::optional<QByteArray> output, pty.exchange(typed, size));
        if (!output)
            break;
        output->isEmpty() ? link.roomForOutput.release() : deliver(*output);
    }
    return {};
}

void TerminalSession::setState(State state)
{
    m_state = state;
    emit stateChanged();
}

} // namespace kindling
