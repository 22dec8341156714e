#pragma once

#include "app/core/store/run_feed.h"
#include "app/core/store/run_store.h"
#include "app/viewmodels/latest_task.h"

#include <QTimer>

namespace kindling {

/// Keeps a snapshot of one run up to date until the run ends, reading on another thread.
class RunWatcher final : public QObject
{
    Q_OBJECT

public:
    explicit RunWatcher(RunStore store);

    /// An empty id, or that of a run that has been deleted, leaves no snapshot.
    void watch(const QString &runId);

    /// Reads the run again, even if it had ended.
    void refresh();

    QString runId() const { return m_id; }
    const RunSnapshot *snapshot() const { return m_snapshot ? &*m_snapshot : nullptr; }

    /// Why the run cannot be read just now. The last snapshot stays, and the watcher keeps trying.
    const std::optional<Error> &problem() const { return m_problem; }

    /// Also true before the first snapshot has arrived.
    bool isActive() const
    {
        return !m_id.isEmpty() && !m_problem && (!m_snapshot || m_snapshot->record.summary.isActive());
    }

signals:
    void changed();

private:
    void take(const Result<RunSnapshot> &snapshot);

    RunStore m_store;
    QString m_id;
    std::shared_ptr<RunFeed> m_feed;
    std::optional<RunSnapshot> m_snapshot;
    std::optional<Error> m_problem;
    QTimer m_timer;
    LatestTask m_reading;
};

} // namespace kindling
