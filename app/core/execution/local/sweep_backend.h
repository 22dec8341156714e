#pragma once

#include "app/core/execution/local/local_backend.h"

#include <QDateTime>

namespace kindling {

/// Runs the unfinished tasks of a sweep on this computer, in turn. The run's log has all of theirs.
class SweepBackend final : public Backend
{
public:
    SweepBackend(Recorder &recorder, std::stop_token stop) : m_recorder(recorder), m_stop(std::move(stop)) {}

    /// A task that is still running is cancelled.
    ~SweepBackend() override;

    Progress start() override;
    Progress poll() override;
    std::chrono::milliseconds pollInterval() const override { return std::chrono::milliseconds(10); }
    Result<> cancel() override;
    Result<> collect() override { return {}; }

private:
    struct Running
    {
        Running(Task &own, Recorder opened, const std::stop_token &stop)
            : task(own),
              recorder(std::move(opened)),
              claim(recorder.folder().claim()),
              backend(recorder, stop, LocalBackend::Role::Task)
        {}

        Task &task;
        Recorder recorder;
        std::optional<FileLock> claim;
        LocalBackend backend;
        qint64 copiedBytes = 0;
    };

    Progress begin(Task &task);
    Result<> report();
    Result<> end(const Outcome &outcome);
    Outcome conclude() const;

    Recorder &m_recorder;
    std::stop_token m_stop;
    QList<int> m_waiting;
    std::optional<Running> m_running;
    bool m_cancelled = false;
};

} // namespace kindling
