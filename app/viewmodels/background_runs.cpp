#include "app/viewmodels/background_runs.h"

namespace kindling {

BackgroundRuns::BackgroundRuns(std::shared_ptr<ssh::Prompter> user)
    : m_service(std::make_shared<RunService>(std::move(user))), m_catalog(m_service->runs())
{
    connect(this, &BackgroundRuns::runsChanged, &m_catalog, [this] { m_catalog.reload(); });
}

BackgroundRuns::~BackgroundRuns()
{
    m_stop.request_stop();
    m_threads.clear(); // waits for each thread
}

Result<QString> BackgroundRuns::start(const RunSpec &request)
{
    KINDLING_ASSIGN(ClaimedRun run, m_service->prepare(request));
    QString id = run.folder.id();
    drive(std::move(run), request);
    return id;
}

Result<> BackgroundRuns::resume(const QString &runId, bool sendsData)
{
    KINDLING_ASSIGN(ClaimedRun run, RunService::prepareResume(store().folderOf(runId), {}, sendsData));
    KINDLING_ASSIGN(const Run resumed, run.folder.load());
    drive(std::move(run), resumed.spec);
    return {};
}

void BackgroundRuns::cancel(const QString &runId)
{
    inBackground(
        [this, runId](const std::stop_token &stop) { return m_service->cancel(store().folderOf(runId), stop); });
}

void BackgroundRuns::collect(const QString &runId)
{
    inBackground(
        [this, runId](const std::stop_token &stop) { return m_service->collect(store().folderOf(runId), stop); });
}

void BackgroundRuns::fetchAllOutputs(const QString &runId)
{
    inBackground([this, runId](const std::stop_token &stop) {
        return m_service->fetchAllOutputs(store().folderOf(runId), stop);
    });
}

void BackgroundRuns::collectUnfinished()
{
    const auto collectJobs = [this] { collectWhere([](const Run &record) { return record.spec.isOnCluster(); }); };
    connect(&m_catalog, &RunCatalog::changed, this, collectJobs, Qt::SingleShotConnection);
    m_catalog.follow();
    m_catalog.reload(RunIndex::Depth::Thorough);
    m_retry.callOnTimeout(this, [this] {
        collectWhere([](const Run &record) { return record.submission.unreachable && !record.submission.needsUser; });
    });
    m_retry.start(std::chrono::minutes(1));
}

void BackgroundRuns::collectWhere(bool (*wanted)(const Run &))
{
    for (const std::shared_ptr<const Run> &run : m_catalog.activeRuns()) {
        if (wanted(*run))
            inBackground([this, run](const std::stop_token &stop) -> Result<Run> {
                const RunFolder folder(run->directory);
                return folder.isClaimed() ? *run : m_service->collect(folder, stop);
            });
    }
}

void BackgroundRuns::drive(ClaimedRun run, const RunSpec &spec)
{
    const QString id = run.folder.id();
    m_catalog.expect(id);
    if (!spec.isOnCluster())
        m_localRuns[id] = spec.title;
    inBackground([this, claimed = std::move(run)](
                     const std::stop_token &stop) mutable { return m_service->drive(std::move(claimed), stop); },
                 id);
    emit runsChanged();
}

void BackgroundRuns::inBackground(std::move_only_function<Result<Run>(const std::stop_token &)> work,
                                  const QString &drivenRun)
{
    m_threads.remove_if([](const std::future<void> &thread) {
        return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    m_threads.push_back(
        std::async(std::launch::async, [this, drivenRun, task = std::move(work), stop = m_stop.get_token()]() mutable {
            const Result<Run> result = task(stop);
            QMetaObject::invokeMethod(this, [this, drivenRun, result] {
                m_localRuns.remove(drivenRun);
                if (!result)
                    emit failed(result.error().text());
                emit runsChanged();
            });
        }));
}

} // namespace kindling
