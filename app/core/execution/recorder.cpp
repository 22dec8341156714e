#include "app/core/execution/recorder.h"

#include "app/core/analysis/diagnosis/failed_run.h"
#include "app/core/store/run_outputs.h"
#include "base/log.h"

#include <QFileInfo>

namespace kindling {
namespace {

/// Notes, usage and the memory of other ranks may arrive after the outcome.
bool showsProgress(const Event &event)
{
    const auto *memory = std::get_if<MemoryEvent>(&event);
    return !std::holds_alternative<NoteEvent>(event) && !std::holds_alternative<UsageEvent>(event)
           && !(memory && memory->rank > 0);
}

} // namespace

Result<> Recorder::update(Status status, const std::optional<QString> &activity)
{
    KINDLING_ASSIGN(const bool hasNewEvents, readEvents());
    if (!hasNewEvents && status == m_run.summary.status && activity == m_run.activity)
        return {};
    logStatus(status, {});
    m_run.summary = summary();
    m_run.summary.status = status;
    m_run.summary.cause.reset();
    m_run.summary.message.reset();
    m_run.activity = activity;
    return save();
}

Result<std::optional<Outcome>> Recorder::reportedOutcome()
{
    KINDLING_TRY(readEvents());
    return m_reported;
}

Result<> Recorder::forgetReportedOutcome()
{
    KINDLING_TRY(readEvents());
    m_reported.reset();
    return {};
}

Result<Run> Recorder::finish(Outcome outcome)
{
    if (outcome.status == Status::Failed) {
        const Result<Diagnosis> diagnosis = diagnoseFailedRun(m_run, outcome, m_folder.logFile());
        if (!diagnosis) {
            KINDLING_TRY(note(Tr::tr("The failure could not be diagnosed: %1").arg(diagnosis.error().text())));
        } else if (diagnosis->cause) {
            m_run.diagnosis = *diagnosis;
            outcome.cause = diagnosis->cause;
        }
    }
    KINDLING_TRY(recordResults());
    logStatus(outcome.status, qt(outcome.cause.value_or(Cause()).id())); // its message may quote the user's code
    KINDLING_ASSIGN(const std::optional<Outcome> reported, reportedOutcome());
    if (reported != outcome)
        KINDLING_TRY(m_folder.append(outcome));
    KINDLING_TRY(readEvents());
    m_run.summary = summary();
    m_run.activity.reset();
    m_run.endAttempts(QFileInfo(m_folder.logFile()).size());
    KINDLING_TRY(save());
    m_folder.clearCancelRequest();
    m_folder.announceChange();
    return m_run;
}

Result<> Recorder::recordResults()
{
    m_run.directory = m_folder.path();
    const QList<Output> outputs = runOutputs::list(m_run);
    m_run.outputs = outputs;
    PrintedMetrics printed(m_folder.logFile());
    Result<Metrics> metrics = printed.readNew().and_then([&] { return runOutputs::loggedMetrics(m_run, outputs); });
    if (!metrics)
        return note(Tr::tr("Its metrics could not be read: %1").arg(metrics.error().text()));
    metrics->merge(printed.metrics());
    std::map<std::string, double> &last = m_run.metrics.emplace();
    for (const auto &[name, metric] : *metrics)
        last[name.toStdString()] = metric.curve.last().y();
    return {};
}

Summary Recorder::summary() const
{
    Summary folded = m_fold.summary();
    if (const Experiment *experiment = m_run.spec.experiment()) // the probe cannot know it
        folded.totalSteps = experiment->totalSteps();
    return folded;
}

Result<bool> Recorder::readEvents()
{
    return m_events.readNew([this](const Event &event) {
        m_fold.apply(event);
        if (const auto *outcome = std::get_if<Outcome>(&event))
            m_reported = *outcome;
        else if (showsProgress(event))
            m_reported.reset();
    });
}

void Recorder::logStatus(Status status, const QString &detail) const
{
    if (status != m_run.summary.status)
        qCInfo(logRun).noquote() << m_run.id << qt(nameOf(m_run.summary.status)) << "->" << qt(nameOf(status))
                                 << detail;
}

} // namespace kindling
