#pragma once

#include "app/core/store/event_reader.h"
#include "app/core/store/run_folder.h"

namespace kindling {

/// Keeps run.json up to date with a run's events, for whoever drives it. It logs each change of the run's status.
class Recorder
{
public:
    Recorder(const RunFolder &folder, Run run) : m_folder(folder), m_run(std::move(run)), m_events(folder.eventsFile())
    {}

    const RunFolder &folder() const { return m_folder; }
    Run &run() { return m_run; }
    Result<> save() const { return m_folder.save(m_run); }

    /// Saves the run as still active, whatever its events say: only finish() ends it.
    Result<> update(Status status, const std::optional<QString> &activity);

    /// Adds a note for the user, without ending the run.
    Result<> note(const QString &message) const { return m_folder.append(NoteEvent{message.toStdString()}); }

    /// The outcome that the work itself has reported, if nothing has happened since.
    Result<std::optional<Outcome>> reportedOutcome();

    /// For a run that is resumed, whose events end with the earlier outcome.
    Result<> forgetReportedOutcome();

    /// Ends the run. A failure is diagnosed from the latest attempt's log, and gets its root cause.
    Result<Run> finish(Outcome outcome);

    /// As of the events that have been read.
    Summary summary() const;

private:
    Result<> recordResults();
    Result<bool> readEvents();
    void logStatus(Status status, const QString &detail) const;

    RunFolder m_folder;
    Run m_run;
    EventReader m_events;
    SummaryFold m_fold;
    std::optional<Outcome> m_reported;
};

} // namespace kindling
