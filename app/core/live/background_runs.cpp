#include "app/core/live/background_runs.h"

#include "app/core/runs/run_store.h"

namespace kindling {

BackgroundRuns::~BackgroundRuns()
{
    m_stop.request_stop();
    m_threads.clear(); // waits for each
}

Result<QString> BackgroundRuns::start(const RunRequest &request)
{
    KINDLING_ASSIGN(ClaimedRun run, Workbench::prepare(request));
    QString id = run.folder.id();
    drive(std::move(run));
    return id;
}

Result<> BackgroundRuns::resume(const QString &runId)
{
    KINDLING_ASSIGN(ClaimedRun run, Workbench::prepareResume(runStore::folderOf(runId)));
    drive(std::move(run));
    return {};
}

void BackgroundRuns::cancel(const QString &runId)
{
    inBackground(
        [this, runId](const std::stop_token &stop) { return m_workbench.cancel(runStore::folderOf(runId), stop); });
}

void BackgroundRuns::collectUnfinished()
{
    m_threads.push_back(std::async(std::launch::async, [this] {
        for (const RunRecord &record : runStore::list().runs) {
            if (!record.isOnCluster() || !record.needsCollecting())
                continue;
            QMetaObject::invokeMethod(this, [this, folder = RunFolder(record.directory)] {
                inBackground([this, folder](const std::stop_token &stop) { return m_workbench.collect(folder, stop); });
            });
        }
    }));
}

void BackgroundRuns::drive(ClaimedRun run)
{
    inBackground([this, claimed = std::move(run)](const std::stop_token &stop) mutable {
        return m_workbench.drive(std::move(claimed), stop);
    });
    emit runsChanged();
}

void BackgroundRuns::inBackground(std::move_only_function<Result<RunRecord>(const std::stop_token &)> work)
{
    m_threads.remove_if([](const std::future<void> &thread) {
        return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    m_threads.push_back(
        std::async(std::launch::async, [this, task = std::move(work), stop = m_stop.get_token()]() mutable {
            const Result<RunRecord> result = task(stop);
            QMetaObject::invokeMethod(this, [this, result] {
                if (!result)
                    emit failed(result.error().text());
                emit runsChanged();
            });
        }));
}

} // namespace kindling
