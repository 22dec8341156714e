#include "app/viewmodels/run_session.h"

#include "app/core/execution/sweep.h"
#include "base/programs.h"

namespace kindling {

void RunSession::State::restore(const course::StepProgress &saved)
{
    if (const Result<Target> known = parseTarget(saved.target, {})) {
        target = *known;
        dry = saved.dry && target.is<VirtualGpu>();
    }
    if (saved.settings.is_object())
        settings = saved.settings;
    localRun = saved.localRun;
    clusterRun = saved.clusterRun;
}

void RunSession::State::saveTo(course::StepProgress &progress) const
{
    progress.settings = settings;
    progress.target = target.id();
    progress.dry = dry;
    progress.localRun = localRun;
    progress.clusterRun = clusterRun;
    progress.earlierRun = earlierRun;
    progress.runs = runs;
}

RunSession::RunSession(AppContext &context, State state, QObject *parent)
    : QObject(parent),
      m_context(context),
      m_state(std::move(state)),
      m_local(context.runs.store()),
      m_cluster(context.runs.store()),
      m_earlier(context.runs.store())
{
    connect(&m_local, &RunWatcher::changed, this, &RunSession::resultsChanged);
    connect(&m_cluster, &RunWatcher::changed, this, &RunSession::resultsChanged);
    connect(&m_earlier, &RunWatcher::changed, this, &RunSession::resultsChanged);
    m_earlier.watch(m_state.earlierRun);
    m_local.watch(m_state.localRun);
    m_cluster.watch(m_state.clusterRun);
}

void RunSession::saveChangesTo(ProgressStore &progress, const QString &id)
{
    connect(this, &RunSession::stateChanged, &progress, [this, &progress, id] {
        progress.update(id, [state = m_state](course::StepProgress &step) { state.saveTo(step); });
    });
}

std::optional<Error> RunSession::problem() const
{
    return m_startProblem ? m_startProblem : m_local.problem() ? m_local.problem() : m_cluster.problem();
}

const RunSnapshot *RunSession::latest() const
{
    const RunSnapshot *here = local();
    const RunSnapshot *job = cluster();
    return job && (!here || job->record.created > here->record.created) ? job : here;
}

const RunSnapshot *RunSession::overlay() const
{
    const RunSnapshot *earlier = m_earlier.snapshot();
    const RunSnapshot *job = cluster();
    return earlier && (!job || earlier->record.created > job->record.created) ? earlier : job;
}

void RunSession::setTarget(const Target &target)
{
    m_state.target = target;
    m_state.dry = m_state.dry && target.is<VirtualGpu>();
    revalidate();
}

void RunSession::setDry(bool dry)
{
    m_state.dry = dry;
    revalidate();
}

void RunSession::setSpread(qint64 gpus, const QString &sweep)
{
    m_gpus = gpus > 1 ? std::optional(gpus) : std::nullopt;
    m_sweep = sweep;
    m_startProblem.reset();
    emit problemChanged();
}

Result<RunSpec> RunSession::makeSpreadRequest()
{
    KINDLING_ASSIGN(RunSpec request, makeRequest());
    KINDLING_ASSIGN(request.sweep, parseSweep(splitWords(QString(m_sweep).replace(", ", ","))));
    if (m_gpus)
        request.resources.gpus = m_gpus;
    return request;
}

void RunSession::revalidate()
{
    m_startProblem.reset();
    emit stateChanged();
}

Result<RunSpec> RunSession::clusterRequest()
{
    KINDLING_ASSIGN(const RunSpec request, makeSpreadRequest());
    m_context.cluster.reload();
    return m_context.cluster.site().and_then([&](const Site &site) { return asJob(request, site); });
}

Result<RunSpec> RunSession::asJob(RunSpec request, const Site &site) const
{
    request.dry = m_state.dry;
    moveToCluster(request, site, cardOf(m_state.target));
    if (m_adaptToCluster)
        KINDLING_TRY(m_adaptToCluster(request, site));
    return request;
}

Result<PreflightRequest> RunSession::scalingRequest()
{
    const std::optional<Card> card = cardOf(m_state.target);
    if (!card)
        return fail(Error::Kind::Usage, tr("Choose a virtual GPU first."));
    KINDLING_ASSIGN(const RunSpec spec, makeRequest());
    PreflightRequest request =
        spec.experiment() ? PreflightRequest{.experiment = *spec.experiment()} : PreflightRequest::of(spec);
    request.card = *card;
    return request;
}

void RunSession::run()
{
    Result<RunSpec> request = makeSpreadRequest();
    if (request) {
        request->target = m_state.target;
        request->dry = m_state.dry;
        if (m_adaptToLaptop)
            m_adaptToLaptop(*request);
        // An earlier job's curves would be misleading next to a run with other settings.
        const RunSnapshot *job = m_cluster.snapshot();
        if (job && !isRunningOnCluster()
            && ((request->experiment() && job->record.spec.workload != request->workload)
                || job->record.wasHeldBack())) {
            m_state.clusterRun.clear();
            m_cluster.watch({});
        }
    }
    if (request && m_state.compares && local() && local()->record.summary.status != Status::Cancelled)
        m_earlier.watch(m_state.earlierRun = m_state.localRun);
    start(request, m_local, m_state.localRun);
}

void RunSession::runDry()
{
    if (!m_state.target.is<VirtualGpu>())
        m_state.target = VirtualGpu{"l40s"};
    m_state.dry = true;
    run();
}

void RunSession::runOnCluster(const RunSpec &request)
{
    start(request, m_cluster, m_state.clusterRun);
}

void RunSession::resume()
{
    const Result<> resumed = runs().resume(m_state.localRun);
    m_startProblem = resumed ? std::nullopt : std::optional(resumed.error());
    m_local.watch(m_state.localRun);
    emit problemChanged();
}

void RunSession::stop()
{
    runs().cancel(m_local.runId());
}

void RunSession::stopOnCluster()
{
    runs().cancel(m_cluster.runId());
}

void RunSession::submitHeldBack(bool sendsData)
{
    const Result<> resumed = runs().resume(m_state.clusterRun, sendsData);
    m_startProblem = resumed ? std::nullopt : std::optional(resumed.error());
    m_cluster.watch(m_state.clusterRun);
}

void RunSession::start(const Result<RunSpec> &request, RunWatcher &watcher, QString &runId)
{
    const Result<QString> id = request.and_then([this](RunSpec titled) {
        titled.title = m_state.title;
        return runs().start(titled);
    });
    m_startProblem = id ? std::nullopt : std::optional(id.error());
    if (id) {
        started();
        runId = *id;
        if (m_state.keepsEveryRun)
            m_state.runs << runId;
        watcher.watch(runId);
    }
    emit stateChanged();
}

} // namespace kindling
