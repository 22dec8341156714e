#pragma once

#include "base/file_lock.h"
#include "protocol/card.h"
#include "remote/practice/layout.h"
#include "remote/ssh/connection.h"

namespace kindling::practice {

/// Real OpenSSH, Slurm, munge and Lmod on loopback, run as this user, with virtual GPUs.
///
/// Each object is a reference to the shared cluster. The daemons belong to a supervisor process, which runs while
/// anything uses the cluster, while it has jobs, or while it is pinned.
class PracticeCluster
{
public:
    using Announce = std::function<void(const QString &)>;

    /// Starts the cluster unless it is running, and returns once it has been seen to run a job.
    static Result<std::unique_ptr<PracticeCluster>> join(const std::vector<Card> &cards, const Announce &announce,
                                                         const std::stop_token &stop = {});

    /// Stops the cluster if it has no other users and no jobs, and is not pinned.
    ~PracticeCluster();

    ssh::Endpoint endpoint() const;
    const Layout &layout() const { return m_layout; }

    /// Keeps it running until shutDown().
    Result<> pin() const;

    static bool isRunning();

    /// Cancels the cluster's jobs and stops it, even if it is in use.
    static Result<> shutDown(const std::stop_token &stop = {});

private:
    PracticeCluster(Plan plan, FileLock use);

    Layout m_layout;
    Plan m_plan;
    std::optional<FileLock> m_use;
};

} // namespace kindling::practice
