#include "app/core/live/work_session.h"

namespace kindling {

WorkSession::WorkSession(BackgroundRuns &runs, State state, QObject *parent)
    : QObject(parent), m_runs(runs), m_state(std::move(state))
{
    connect(&m_local, &RunWatcher::changed, this, &WorkSession::resultsChanged);
    connect(&m_cluster, &RunWatcher::changed, this, &WorkSession::resultsChanged);
    connect(&m_earlier, &RunWatcher::changed, this, &WorkSession::resultsChanged);
    m_earlier.watch(m_state.earlierRun);
    m_local.watch(m_state.localRun);
    m_cluster.watch(m_state.clusterRun);
}

const RunSnapshot *WorkSession::latest() const
{
    const RunSnapshot *here = local();
    const RunSnapshot *job = cluster();
    return job && (!here || job->record.created > here->record.created) ? job : here;
}

const RunSnapshot *WorkSession::beside() const
{
    const RunSnapshot *earlier = m_earlier.snapshot();
    const RunSnapshot *job = cluster();
    return earlier && (!job || earlier->record.created > job->record.created) ? earlier : job;
}

void WorkSession::setPlace(const Place &place)
{
    m_state.place = place;
    m_state.dry = m_state.dry && place.card;
    reconsider();
}

void WorkSession::setDry(bool dry)
{
    m_state.dry = dry;
    reconsider();
}

void WorkSession::reconsider()
{
    m_startProblem.reset();
    emit stateChanged();
}

Result<RunRequest> WorkSession::clusterRequest()
{
    KINDLING_ASSIGN(RunRequest request, work());
    KINDLING_ASSIGN(const Site site, findSite(Place::chosenCluster().cluster));
    request.dry = m_state.dry;
    request.moveTo(site, m_state.place.card);
    if (m_adaptToCluster)
        m_adaptToCluster(request, site);
    return request;
}

void WorkSession::run()
{
    Result<RunRequest> request = work();
    if (request) {
        request->place = m_state.place;
        request->dry = m_state.dry;
        // An earlier job's curves would only mislead beside a run of other knobs.
        const RunSnapshot *job = m_cluster.snapshot();
        if (job && !isRunningOnCluster()
            && (job->record.experiment != request->experiment || job->record.wasHeldBack())) {
            m_state.clusterRun.clear();
            m_cluster.watch({});
        }
    }
    if (request && m_state.compares && local() && local()->record.run.status != Status::Cancelled)
        m_earlier.watch(m_state.earlierRun = m_state.localRun);
    start(request, m_local, m_state.localRun);
}

void WorkSession::runDry()
{
    if (!m_state.place.card)
        m_state.place = Place::parse("virtual:l40s", {}).value_or(m_state.place);
    m_state.dry = true;
    run();
}

void WorkSession::runOnCluster(const RunRequest &request)
{
    start(request, m_cluster, m_state.clusterRun);
}

void WorkSession::stop()
{
    m_runs.cancel(m_local.runId());
}

void WorkSession::stopOnCluster()
{
    m_runs.cancel(m_cluster.runId());
}

void WorkSession::submitAnyway()
{
    const Result<> resumed = m_runs.resume(m_state.clusterRun);
    m_startProblem = resumed ? std::nullopt : std::optional(resumed.error());
    m_cluster.watch(m_state.clusterRun);
}

void WorkSession::start(const Result<RunRequest> &request, RunWatcher &watcher, QString &runId)
{
    const Result<QString> id = request.and_then([this](RunRequest titled) {
        titled.title = m_state.title;
        return m_runs.start(titled);
    });
    m_startProblem = id ? std::nullopt : std::optional(id.error());
    if (id) {
        started();
        runId = *id;
        watcher.watch(runId);
    }
    emit stateChanged();
}

} // namespace kindling
