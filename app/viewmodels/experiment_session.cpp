#include "app/viewmodels/experiment_session.h"

#include "app/core/analysis/fit/prediction.h"
#include "base/experiment_settings.h"

namespace kindling {

ExperimentSession::ExperimentSession(AppContext &context, State state, bool predicts, QObject *parent)
    : RunSession(context, std::move(state), parent), m_predicts(predicts)
{
    connect(&context.cluster, &ChosenCluster::changed, this, &ExperimentSession::renderJobFiles);
    // Queued, so that it runs after setClusterAdapter().
    QMetaObject::invokeMethod(this, &ExperimentSession::renderJobFiles, Qt::QueuedConnection);
    checkData();
    if (this->state().localRun.isEmpty() && this->state().clusterRun.isEmpty())
        predictNow();
}

Result<Experiment> ExperimentSession::experiment() const
{
    return experimentFrom(state().settings);
}

std::optional<Error> ExperimentSession::problem() const
{
    return validationError().or_else([this] { return RunSession::problem(); }).or_else([this] {
        return m_predictionError;
    });
}

void ExperimentSession::applySetting(const Setting &setting, const Json &value)
{
    kindling::applySetting(settings(), setting, value);
    revalidate();
}

void ExperimentSession::apply(const Json &changes)
{
    Target target = state().target;
    for (const auto &change : changes.items()) {
        if (const Setting *setting = findSetting(change.key()))
            kindling::applySetting(settings(), *setting, change.value());
        else
            target = parseTarget("virtual:" + plainText(change.value()), {}).value_or(target);
    }
    setTarget(target);
}

void ExperimentSession::load(const Preset &preset)
{
    settings() = preset.settings;
    setTarget(preset.target);
    setDry(preset.dry);
}

void ExperimentSession::revalidate()
{
    checkData();
    renderJobFiles();
    predictNow();
    RunSession::revalidate();
}

Result<RunSpec> ExperimentSession::makeRequest()
{
    return experiment().transform([](const Experiment &complete) { return RunSpec{.workload = complete}; });
}

void ExperimentSession::started()
{
    m_predicting.cancel();
    m_prediction.reset();
    m_predictionError.reset();
}

std::optional<Error> ExperimentSession::validationError() const
{
    const Result<Experiment> complete = experiment();
    if (!complete)
        return complete.error();
    if (m_missingData && m_missingData->first == complete->data && complete->needsDataFiles() && !state().dry)
        return m_missingData->second;
    return std::nullopt;
}

void ExperimentSession::checkData()
{
    const Result<Experiment> complete = experiment();
    if (!complete || !complete->needsDataFiles())
        return;
    m_checkingData.start([wanted = *complete](const std::stop_token &) { return checkDataIsPresent(wanted); },
                         [this, data = complete->data](const Result<> &present) {
                             m_missingData = present ? std::nullopt : std::optional(std::pair(data, present.error()));
                             emit problemChanged();
                         });
}

void ExperimentSession::renderJobFiles()
{
    const Result<Site> &site = chosenCluster().site();
    const Result<RunSpec> job = site.and_then([this](const Site &chosen) {
        return makeRequest().and_then([&](const RunSpec &request) { return asJob(request, chosen); });
    });
    m_rendering.start(
        [job, site](const std::stop_token &) {
            return job.and_then(
                [&](const RunSpec &spec) { return JobFiles::render(*spec.experiment(), *site, spec.resources); });
        },
        [this](const Result<JobFiles> &files) {
            m_jobFiles = files;
            emit jobFilesChanged();
        });
}

void ExperimentSession::predictNow()
{
    const Result<Experiment> complete = experiment();
    const std::optional<Card> card = cardOf(state().target);
    if (!m_predicts || !card || !complete || isRunning() || isRunningOnCluster()) {
        m_predicting.cancel();
        m_predictionError.reset();
        if (std::exchange(m_prediction, std::nullopt))
            emit resultsChanged();
        return;
    }
    // While a slider moves, each prediction is allowed to finish. Otherwise the chart would freeze until it stopped.
    m_predictionIsOutdated = m_predicting.isRunning();
    if (m_predictionIsOutdated)
        return;
    m_predicting.start(
        [wanted = *complete, on = *card](const std::stop_token &stop) { return preview(wanted, on, stop); },
        [this](const Result<RunSnapshot> &prediction) {
            m_prediction = prediction ? std::optional(*prediction) : std::nullopt;
            m_predictionError = prediction ? std::nullopt : std::optional(prediction.error());
            emit resultsChanged();
            emit problemChanged();
            if (m_predictionIsOutdated)
                predictNow();
        });
}

} // namespace kindling
