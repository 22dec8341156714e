#pragma once

#include "app/core/runs/event_reader.h"
#include "app/core/runs/run_folder.h"

namespace kindling {

/// Keeps run.json in step with a run's events, for whoever drives it.
class Recorder
{
public:
    Recorder(const RunFolder &folder, RunRecord record)
        : m_folder(folder), m_record(std::move(record)), m_events(folder.eventsFile())
    {}

    const RunFolder &folder() const { return m_folder; }
    RunRecord &record() { return m_record; }

    /// Saves the run as still active, whatever its events say: only finish() ends it.
    Result<> update(Status status, const std::optional<QString> &activity);

    /// How the work itself has said that it ended, if that is its latest word.
    std::optional<FinishedEvent> reportedEnd();

    /// For a run that is resumed, whose events end in the earlier ending.
    void forgetReportedEnd();

    /// A failure is diagnosed from the latest part of the log, and gets its root cause.
    Result<RunRecord> finish(FinishedEvent end);

    /// As of the events that have been read.
    Run folded() const;

private:
    Diagnosis diagnoseFailure(const FinishedEvent &end) const;
    bool catchUp();

    RunFolder m_folder;
    RunRecord m_record;
    EventReader m_events;
    RunFold m_fold;
    std::optional<FinishedEvent> m_end;
};

} // namespace kindling
