#pragma once

#include "app/core/execution/backend.h"
#include "protocol/card.h"

#include <QDateTime>
#include <QDeadlineTimer>
#include <QProcess>

namespace kindling {

/// Runs the worker, or Python under the probe, on this computer. Destroying it ends the work.
class LocalBackend final : public Backend
{
public:
    /// More of a task's files are kept, because the next task works in the same folder.
    enum class Role : std::uint8_t { Run, Task };

    LocalBackend(Recorder &recorder, std::stop_token stop, Role role = Role::Run)
        : m_recorder(recorder), m_stop(std::move(stop)), m_role(role)
    {}
    ~LocalBackend() override;

    Progress start() override;
    Progress poll() override;
    std::chrono::milliseconds pollInterval() const override { return std::chrono::milliseconds(5); }
    Result<> cancel() override;

    /// Ends any process that the work left running, and keeps a copy of what a script wrote.
    Result<> collect() override;

private:
    std::optional<Outcome> checkLimits() const;

    Recorder &m_recorder;
    std::stop_token m_stop;
    Role m_role;
    QDateTime m_began = QDateTime::currentDateTimeUtc();
    QProcess m_process;
    QDeadlineTimer m_nextUpdate;
    bool m_cancelled = false;
};

/// Runs the work to its end. A stop cancels it.
Result<Run> driveLocalRun(Recorder &recorder, const std::stop_token &stop);

/// The outcome of a run that would exhaust this computer's RAM, if this one would.
std::optional<Outcome> refuseIfTooLarge(const RunSpec &spec, const std::optional<Card> &card,
                                        const std::stop_token &stop);

} // namespace kindling
