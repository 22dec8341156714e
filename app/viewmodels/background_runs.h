#pragma once

#include "app/core/execution/run_service.h"
#include "app/viewmodels/run_catalog.h"

#include <QMap>
#include <QTimer>

#include <future>
#include <list>

namespace kindling {

/// The RunService for a thread that must not block. Destroying it cancels local runs, and leaves clusters' jobs
/// running.
class BackgroundRuns final : public QObject
{
    Q_OBJECT

public:
    explicit BackgroundRuns(std::shared_ptr<ssh::Prompter> user);
    ~BackgroundRuns() override;

    /// For other work that shares the service's logins, and that may outlive this object.
    std::shared_ptr<RunService> service() const { return m_service; }
    const RunStore &store() const { return m_service->runs(); }
    RunCatalog &catalog() { return m_catalog; }

    /// The titles of the runs that destroying this would cancel.
    QStringList localRuns() const { return m_localRuns.values(); }

    /// Returns the run's id.
    Result<QString> start(const RunSpec &request);
    Result<> resume(const QString &runId, bool sendsData = false);
    void cancel(const QString &runId);

    void collect(const QString &runId);
    void fetchAllOutputs(const QString &runId);

    /// Follows the jobs that were left on clusters when Kindling last closed. From then on, it also retries
    /// those whose cluster could not be reached.
    void collectUnfinished();

signals:
    /// A run has begun or ended.
    void runsChanged();

    /// Reports an error that could not be recorded in the run itself.
    void failed(const QString &message);

private:
    void inBackground(std::move_only_function<Result<Run>(const std::stop_token &)> work,
                      const QString &drivenRun = {});
    void drive(ClaimedRun run, const RunSpec &spec);

    void collectWhere(bool (*wanted)(const Run &));

    std::shared_ptr<RunService> m_service;
    RunCatalog m_catalog;
    QMap<QString, QString> m_localRuns; ///< titles by id
    QTimer m_retry;
    std::stop_source m_stop;
    std::list<std::future<void>> m_threads;
};

} // namespace kindling
