#include "app/viewmodels/terminal/step_terminal.h"

namespace kindling {

StepTerminal::StepTerminal(std::shared_ptr<TerminalStep> step)
    : m_step(std::move(step)),
      m_session(std::make_unique<TerminalSession>(std::bind_front(&TerminalStep::openShell, m_step)))
{
    connect(&m_session->screen(), &TerminalScreen::commandEnded, this, [this](const QString &printed) {
        constexpr qsizetype mostCharacters = 1'000'000;
        m_printed = (m_printed + printed).right(mostCharacters);
        if (!m_hasPassed)
            check();
    });
}

StepTerminal::~StepTerminal()
{
    m_judging.cancel();
    m_session.reset();
    // Its destructor waits for the cluster.
    QThreadPool::globalInstance()->start([step = std::move(m_step)]() mutable { step.reset(); });
}

void StepTerminal::check()
{
    m_isOutdated = m_judging.isRunning();
    if (m_isOutdated) // stopping it would end the login's shell
        return;
    m_judging.start([step = m_step, printed = m_printed](
                        const std::stop_token &stop) mutable { return std::exchange(step, {})->judge(printed, stop); },
                    [this](const Result<course::GoalResult> &verdict) {
                        m_hasPassed = verdict && verdict->passed;
                        if (m_isOutdated && !m_hasPassed)
                            return check();
                        emit judged(verdict ? *verdict : course::GoalResult{.message = verdict.error().text()});
                        emit checkingChanged();
                    });
    emit checkingChanged();
}

} // namespace kindling
