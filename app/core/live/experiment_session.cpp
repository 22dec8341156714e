#include "app/core/live/experiment_session.h"

#include "app/core/fit/prediction.h"
#include "base/experiment_settings.h"

namespace kindling {

ExperimentSession::ExperimentSession(BackgroundRuns &runs, State state, bool predicts, QObject *parent)
    : WorkSession(runs, std::move(state), parent), m_predicts(predicts)
{
    checkReadiness();
    if (this->state().localRun.isEmpty() && this->state().clusterRun.isEmpty())
        predictNow();
}

Result<Experiment> ExperimentSession::experiment() const
{
    return experimentFrom(state().settings);
}

Result<JobFiles> ExperimentSession::jobFiles()
{
    KINDLING_ASSIGN(const RunRequest request, clusterRequest());
    KINDLING_ASSIGN(const Site site, findSite(request.place.cluster));
    return JobFiles::render(request.experiment.value_or(Experiment()), site, request.resources);
}

std::optional<Error> ExperimentSession::problem() const
{
    return m_ready ? WorkSession::problem() : m_ready.error();
}

void ExperimentSession::setKnob(const Knob &knob, const Json &value)
{
    kindling::setKnob(settings(), knob, value);
    reconsider();
}

void ExperimentSession::apply(const Json &changes)
{
    Place place = state().place;
    for (const auto &change : changes.items()) {
        if (const Knob *knob = findKnob(change.key()))
            kindling::setKnob(settings(), *knob, change.value());
        else
            place = Place::parse("virtual:" + plainText(change.value()), {}).value_or(place);
    }
    setPlace(place);
}

void ExperimentSession::reconsider()
{
    checkReadiness();
    predictNow();
    WorkSession::reconsider();
}

Result<RunRequest> ExperimentSession::work()
{
    return experiment().transform([](const Experiment &complete) { return RunRequest{.experiment = complete}; });
}

void ExperimentSession::started()
{
    m_predicting.abandon();
    m_prediction.reset();
}

void ExperimentSession::checkReadiness()
{
    m_ready = experiment().and_then(
        [this](const Experiment &complete) { return state().dry ? Result<>() : checkDataIsPresent(complete); });
}

void ExperimentSession::predictNow()
{
    const Result<Experiment> complete = experiment();
    const std::optional<Card> card = state().place.card;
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
