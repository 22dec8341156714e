#include "app/core/work/clusters.h"

#include "app/core/cards/cards.h"

namespace kindling {

Result<std::shared_ptr<Cluster>>
Clusters::open(const QString &name, const practice::PracticeCluster::Announce &announce, const std::stop_token &stop)
{
    const std::scoped_lock lock(m_mutex);
    std::shared_ptr<Cluster> &current = m_open[name];
    if (current && current->connection->run("true")) // a connection learns that it has broken only by being used
        return current;

    auto cluster = std::make_shared<Cluster>();
    KINDLING_ASSIGN(cluster->site, findSite(name));
    KINDLING_ASSIGN(const std::vector<Card> cards, allCards());
    KINDLING_ASSIGN(cluster->practice, practice::PracticeCluster::join(cards, announce, stop));
    announce(Tr::tr("Logging in to %1.").arg(cluster->site.name));
    KINDLING_ASSIGN(cluster->connection, ssh::Connection::open(cluster->practice->endpoint()));
    cluster->scheduler = std::make_unique<Scheduler>(*cluster->connection, cluster->site.pollInterval());
    current = cluster;
    return cluster;
}

} // namespace kindling
