#pragma once

#include "app/core/store/event_reader.h"
#include "app/core/store/printed_metrics.h"
#include "app/core/store/run_curves.h"
#include "app/core/store/run_folder.h"

namespace kindling {

/// A run at one moment: small, and cheap to copy between threads.
struct RunSnapshot
{
    Run record;
    RunCurves curves;
    QString logTail;
    Metrics metrics;
    QList<Output> outputs;                                   ///< empty while it is active
    bool isPrediction = false;                               ///< a dry run made for a preview, and not stored
    bool isRecording = false;                                ///< from a workshop's rehearsal, and not the user's own
    std::map<int, std::shared_ptr<const RunSnapshot>> tasks; ///< those that have started, by index
};

/// Follows a run's folder, whichever process drives the run.
class RunFeed
{
public:
    explicit RunFeed(const RunFolder &folder)
        : m_folder(folder), m_events(folder.eventsFile()), m_printed(folder.logFile())
    {}

    Result<RunSnapshot> refresh();

private:
    Result<> refreshTasks(const Run &record);

    RunFolder m_folder;
    EventReader m_events;
    RunCurves m_curves;
    PrintedMetrics m_printed;
    QList<Output> m_outputs;
    Metrics m_logged; ///< from those outputs
    std::map<int, std::shared_ptr<RunFeed>> m_taskFeeds;
    std::map<int, std::shared_ptr<const RunSnapshot>> m_tasks;
};

/// The last whole lines of a log, up to `bytes` of them. A log that does not exist yet is empty.
Result<QString> readLogTail(const QString &file, qint64 bytes);

/// For an error message: the log's last line, or the reason why it cannot be read.
QString lastLineOfLog(const QString &file);

} // namespace kindling
