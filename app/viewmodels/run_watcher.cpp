#include "app/viewmodels/run_watcher.h"

namespace kindling {

using namespace std::chrono_literals;

RunWatcher::RunWatcher(RunStore store) : m_store(std::move(store))
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &RunWatcher::refresh);
}

void RunWatcher::watch(const QString &runId)
{
    m_timer.stop();
    m_reading.cancel();
    m_snapshot.reset();
    m_problem.reset();
    m_id = runId;
    if (!runId.isEmpty()) {
        m_feed = std::make_shared<RunFeed>(m_store.folderOf(runId));
        refresh();
    }
    emit changed();
}

void RunWatcher::refresh()
{
    if (m_reading.isRunning()) // the feed is for one thread at a time
        return;
    m_timer.stop();
    m_reading.start([feed = m_feed](const std::stop_token &) { return feed->refresh(); },
                    [this](const Result<RunSnapshot> &snapshot) { take(snapshot); });
}

void RunWatcher::take(const Result<RunSnapshot> &snapshot)
{
    if (!snapshot && snapshot.error().kind == Error::Kind::NotFound)
        return watch({});
    m_problem = snapshot ? std::nullopt : std::optional(snapshot.error());
    if (snapshot)
        m_snapshot = *snapshot;
    if (m_problem || m_snapshot->record.needsCollecting() || m_snapshot->record.outputsLeft)
        m_timer.start(isActive() ? 100ms : 1s);
    emit changed();
}

} // namespace kindling
