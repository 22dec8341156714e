#include "app/viewmodels/run_catalog.h"

namespace kindling {

RunCatalog::RunCatalog(const RunStore &store) : m_index(std::make_shared<RunIndex>(store))
{
    m_poll.setInterval(std::chrono::seconds(2));
    m_poll.callOnTimeout(this, [this] { reload(); });
}

void RunCatalog::follow()
{
    m_poll.start();
    reload();
}

void RunCatalog::reload(RunIndex::Depth depth)
{
    if (m_listing.isRunning()) {
        m_nextDepth = std::max(depth, m_nextDepth.value_or(depth));
        return;
    }
    if (!m_isListed)
        depth = RunIndex::Depth::Thorough;
    m_listing.start([index = m_index, depth](const std::stop_token &) { return index->refresh(depth); },
                    [this](const Result<std::optional<RunIndex::Listing>> &listing) {
                        if (const std::optional<RunIndex::Depth> next = std::exchange(m_nextDepth, std::nullopt))
                            reload(*next);
                        if (!listing)
                            take(std::unexpected(listing.error()));
                        else if (const std::optional<RunIndex::Listing> &changed = *listing)
                            take(*changed);
                    });
}

void RunCatalog::take(const Result<RunIndex::Listing> &listing)
{
    const QList<Error> errors = listing ? listing->unreadable : QList<Error>{listing.error()};
    m_problem = errors.size() <= 1
                    ? errors.value(0).text()
                    : tr("%1 runs cannot be read. The first: %2").arg(errors.size()).arg(errors.first().text());
    m_runs = listing ? listing->runs : Runs();
    m_isListed = true;
    m_active.clear();
    Runs finished;
    for (const std::shared_ptr<const Run> &run : std::as_const(m_runs)) {
        if (run->needsCollecting()) {
            m_active << run;
            m_expected << run->id;
        } else if (m_expected.remove(run->id)) {
            finished << run;
        }
    }
    emit changed();
    for (const std::shared_ptr<const Run> &run : std::as_const(finished))
        emit ended(*run);
}

} // namespace kindling
