#pragma once

#include "app/core/work/workbench.h"

#include <QObject>

#include <future>
#include <list>

namespace kindling {

/// The workbench for a thread that must not block. Destroying it cancels local runs, and leaves clusters' jobs running.
class BackgroundRuns final : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;
    ~BackgroundRuns() override;

    /// Returns the run's id.
    Result<QString> start(const RunRequest &request);
    Result<> resume(const QString &runId);
    void cancel(const QString &runId);

    /// Follows the jobs that were left on clusters when Kindling last closed.
    void collectUnfinished();

signals:
    /// A run has begun or ended.
    void runsChanged();

    /// Something went wrong that could not be recorded in the run itself.
    void failed(const QString &message);

private:
    void inBackground(std::move_only_function<Result<RunRecord>(const std::stop_token &)> work);
    void drive(ClaimedRun run);

    Workbench m_workbench;
    std::stop_source m_stop;
    std::list<std::future<void>> m_threads;
};

} // namespace kindling
