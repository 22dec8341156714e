#pragma once

#include "app/core/execution/backend.h"
#include "app/core/execution/cluster_logins.h"
#include "app/core/execution/run_specs.h"
#include "app/core/store/run_store.h"

namespace kindling {

/// Starts work on any target, and follows it to its end. The window and the command line both use this.
///
/// Calls that drive a run block, and may be made from several threads. They report through the run's folder, so a run
/// looks the same to every observer, in this process or another.
class RunService
{
public:
    /// `user` answers the prompts of a login.
    explicit RunService(std::shared_ptr<ssh::Prompter> user = std::make_shared<ssh::Prompter>(),
                        RunStore runs = RunStore())
        : m_user(std::move(user)), m_clusters(*m_user), m_runs(std::move(runs))
    {}

    ClusterLogins &clusters() { return m_clusters; }
    std::shared_ptr<ssh::Prompter> user() const { return m_user; }
    const RunStore &runs() const { return m_runs; }

    /// Checks the spec, and creates a queued run from it.
    Result<ClaimedRun> prepare(const RunSpec &spec) const;

    /// Queues an ended run again, to resume from its last checkpoint.
    static Result<ClaimedRun> prepareResume(const RunFolder &folder, std::optional<qint64> stopAfter = {},
                                            bool sendsData = false);

    /// A stop cancels a local run, and leaves a cluster's job running.
    Result<Run> drive(ClaimedRun claimed, const std::stop_token &stop = {});

    /// Starts the run, which then continues without this process.
    Result<Run> detach(ClaimedRun claimed, const std::stop_token &stop = {});

    /// Waits for the run's end, driving it if nobody else does.
    Result<Run> collect(const RunFolder &folder, const std::stop_token &stop = {});

    /// Fetches the large outputs that a run has left on its cluster.
    Result<Run> fetchAllOutputs(const RunFolder &folder, const std::stop_token &stop = {});

    /// Stops the run, whoever drives it, and waits for that. A run that has ended is not changed.
    Result<Run> cancel(const RunFolder &folder, const std::stop_token &stop = {});

private:
    Result<Run> driveUntil(Until until, const RunFolder &folder, const std::stop_token &stop);

    std::shared_ptr<ssh::Prompter> m_user;
    ClusterLogins m_clusters;
    RunStore m_runs;
};

/// The service's logins, for work that may outlive its caller.
inline std::shared_ptr<ClusterLogins> sharedLogins(const std::shared_ptr<RunService> &service)
{
    return {service, &service->clusters()};
}

} // namespace kindling
