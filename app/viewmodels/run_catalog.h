#pragma once

#include "app/core/store/run_index.h"
#include "app/viewmodels/latest_task.h"

#include <QTimer>

namespace kindling {

/// All of the user's runs, whichever process drives them, read on another thread.
class RunCatalog final : public QObject
{
    Q_OBJECT

public:
    using Runs = QList<std::shared_ptr<const Run>>;

    explicit RunCatalog(const RunStore &store);

    /// From now on it looks for changes every two seconds.
    void follow();
    void reload(RunIndex::Depth depth = RunIndex::Depth::Announced);

    /// The newest first.
    const Runs &runs() const { return m_runs; }
    const Runs &activeRuns() const { return m_active; }
    bool isListed() const { return m_isListed; }
    /// Why runs are missing. Empty if none is.
    QString problem() const { return m_problem; }

    /// For a run that may end before the next look, so that ended() is not missed.
    void expect(const QString &runId) { m_expected << runId; }

signals:
    void changed();
    void ended(const kindling::Run &run);

private:
    void take(const Result<RunIndex::Listing> &listing);

    std::shared_ptr<RunIndex> m_index;
    Runs m_runs;
    Runs m_active;
    QSet<QString> m_expected;
    QString m_problem;
    bool m_isListed = false;
    std::optional<RunIndex::Depth> m_nextDepth; ///< of a reload that was requested during another
    QTimer m_poll;
    LatestTask m_listing;
};

} // namespace kindling
