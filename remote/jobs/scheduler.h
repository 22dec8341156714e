#pragma once

#include "remote/slurm/job_state.h"
#include "remote/ssh/connection.h"

namespace kindling {

/// Slurm at the other end of a connection. Threads may share it, and then share its queries too.
class Scheduler
{
public:
    Scheduler(ssh::Connection &connection, std::chrono::milliseconds pollInterval);

    /// Returns the job's id.
    Result<QString> submit(const QString &folder, const QString &script, const QString &token);
    Result<> cancel(const QString &jobId);

    /// The job that was submitted with this token. Nothing means that the controller answered, and knows of none.
    Result<std::optional<slurm::JobState>> find(const QString &token);

private:
    Result<QString> ask(const QString &command, const QString &failure);

    ssh::Connection &m_connection;
    std::chrono::milliseconds m_pollInterval;
    std::mutex m_mutex;
    QList<slurm::JobState> m_jobs;
    std::chrono::steady_clock::time_point m_nextQuery;
};

} // namespace kindling
