#pragma once

#include "app/core/classroom/terminal_step.h"
#include "app/viewmodels/terminal/terminal_session.h"

namespace kindling {

/// The terminal of a lesson's step. It judges the step after each command, also while another step is open.
class StepTerminal final : public QObject
{
    Q_OBJECT

public:
    explicit StepTerminal(std::shared_ptr<TerminalStep> step);
    ~StepTerminal() override;
    Q_DISABLE_COPY_MOVE(StepTerminal)

    const TerminalStep &step() const { return *m_step; }
    TerminalSession &session() { return *m_session; }

    /// Judges now. A batch job can meet the goal while no command runs.
    void check();
    bool isChecking() const { return m_judging.isRunning(); }

signals:
    void judged(const kindling::course::GoalResult &verdict);
    void checkingChanged();

private:
    std::shared_ptr<TerminalStep> m_step;
    std::unique_ptr<TerminalSession> m_session;
    QString m_printed;
    bool m_hasPassed = false;
    bool m_isOutdated = false; ///< a command has ended since the check began
    LatestTask m_judging;
};

} // namespace kindling
