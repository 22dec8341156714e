#pragma once

#include "remote/jobs/scheduler.h"
#include "remote/practice/practice_cluster.h"
#include "remote/sites/site.h"

namespace kindling {

/// A cluster that has been logged in to.
struct Cluster
{
    Site site;
    std::unique_ptr<practice::PracticeCluster> practice; ///< outlives the connection to it
    std::unique_ptr<ssh::Connection> connection;
    std::unique_ptr<Scheduler> scheduler;
};

/// Logs in to each cluster once, for every run and every thread, and stays logged in while it lives.
class Clusters
{
public:
    /// Logs in again if the connection has broken.
    Result<std::shared_ptr<Cluster>> open(const QString &name, const practice::PracticeCluster::Announce &announce,
                                          const std::stop_token &stop);

private:
    std::mutex m_mutex;
    std::map<QString, std::shared_ptr<Cluster>> m_open;
};

} // namespace kindling
