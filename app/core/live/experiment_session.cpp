#include "app/core/live/experiment_session.h"

#include "app/core/fit/prediction.h"
#include "base/experiment_settings.h"

namespace kindling {

ExperimentSession::ExperimentSession(BackgroundRuns &runs, State state, bool predicts, QObject *parent)
    : QObject(parent), m_runs(runs), m_state(std::move(state)), m_predicts(predicts)
{
    connect(&m_local, &RunWatcher::changed, this, &ExperimentSession::resultsChanged);
    connect(&m_cluster, &RunWatcher::changed, this, &ExperimentSession::resultsChanged);
    m_local.watch(m_state.localRun);
    m_cluster.watch(m_state.clusterRun);
    if (m_state.localRun.isEmpty() && m_state.clusterRun.isEmpty())
        predictNow();
}

Result<Experiment> ExperimentSession::experiment() const
{
    return experimentFrom(m_state.settings);
}

Result<JobFiles> ExperimentSession::jobFiles() const
{
    KINDLING_ASSIGN(const Experiment complete, experiment());
    KINDLING_ASSIGN(const Site site, findSite(Place::practice().cluster));
    return JobFiles::render(complete, site, resources());
}

std::optional<Error> ExperimentSession::problem() const
{
    const Result<> ready = experiment().and_then(
        [this](const Experiment &complete) { return m_state.dry ? Result<>() : checkDataIsPresent(complete); });
    return ready ? m_startProblem : ready.error();
}

void ExperimentSession::setKnob(const Knob &knob, const Json &value)
{
    kindling::setKnob(m_state.settings, knob, value);
    reconsider();
}

void ExperimentSession::setPlace(const Place &place)
{
    m_state.place = place;
    m_state.dry = m_state.dry && place.card;
    reconsider();
}

void ExperimentSession::setDry(bool dry)
{
    m_state.dry = dry;
    reconsider();
}

void ExperimentSession::apply(const Json &changes)
{
    for (const auto &change : changes.items()) {
        if (const Knob *knob = findKnob(change.key()))
            kindling::setKnob(m_state.settings, *knob, change.value());
        else
            m_state.place = Place::parse("virtual:" + plainText(change.value()), {}).value_or(m_state.place);
    }
    reconsider();
}

void ExperimentSession::reconsider()
{
    m_startProblem.reset();
    predictNow();
    emit stateChanged();
}

void ExperimentSession::run()
{
    // An earlier job's curves would only mislead beside a run of other knobs.
    if (const RunSnapshot *job = m_cluster.snapshot();
        job && !isRunningOnCluster() && job->record.experiment != experiment().value_or(Experiment())) {
        m_state.clusterRun.clear();
        m_cluster.watch({});
    }
    start(m_state.place, m_local, m_state.localRun);
}

void ExperimentSession::runDry()
{
    if (!m_state.place.card)
        m_state.place = Place::parse("virtual:l40s", {}).value_or(m_state.place);
    m_state.dry = true;
    run();
}

void ExperimentSession::runOnCluster()
{
    start(Place::practice(), m_cluster, m_state.clusterRun);
}

void ExperimentSession::stop()
{
    m_runs.cancel(m_local.runId());
}

void ExperimentSession::stopOnCluster()
{
    m_runs.cancel(m_cluster.runId());
}

slurm::Resources ExperimentSession::resources() const
{
    return {.card = m_state.place.card.transform([](const Card &card) { return qt(card.id); })};
}

void ExperimentSession::start(const Place &place, RunWatcher &watcher, QString &runId)
{
    const Result<QString> started = experiment().and_then([&](const Experiment &complete) {
        return m_runs.start({.title = m_state.title,
                             .experiment = complete,
                             .place = place,
                             .dry = m_state.dry,
                             .resources = place.kind == Place::Kind::Cluster ? resources() : slurm::Resources()});
    });
    m_startProblem = started ? std::nullopt : std::optional(started.error());
    if (started) {
        m_predicting.abandon();
        m_prediction.reset();
        runId = *started;
        watcher.watch(runId);
    }
    emit stateChanged();
}

void ExperimentSession::predictNow()
{
    const Result<Experiment> complete = experiment();
    const std::optional<Card> card = m_state.place.card;
    if (!m_predicts || !card || !complete || isRunning() || isRunningOnCluster()) {
        m_predicting.abandon();
        if (std::exchange(m_prediction, std::nullopt))
            emit resultsChanged();
        return;
    }
    // While a slider moves, each prediction is let finish, or the chart would stand still until the slider did.
    m_predictionIsBehind = m_predicting.isRunning();
    if (m_predictionIsBehind)
        return;
    m_predicting.start(
        [wanted = *complete, on = *card](const std::stop_token &stop) { return preview(wanted, on, stop); },
        [this](const Result<RunSnapshot> &prediction) {
            m_prediction = prediction ? std::optional(*prediction) : std::nullopt;
            emit resultsChanged();
            if (m_predictionIsBehind)
                predictNow();
        });
}

} // namespace kindling
