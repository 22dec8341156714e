#include "remote/jobs/scheduler.h"

#include "remote/slurm/commands.h"

namespace kindling {

Scheduler::Scheduler(ssh::Connection &connection, std::chrono::milliseconds pollInterval)
    : m_connection(connection), m_pollInterval(pollInterval)
{}

Result<QString> Scheduler::submit(const QString &folder, const QString &script, const QString &token)
{
    const std::scoped_lock lock(m_mutex);
    m_nextQuery = {}; // an answer from before the job existed would say that it is gone
    KINDLING_ASSIGN(const QString output,
                    ask(slurm::submitCommand(folder, script, token), Tr::tr("Slurm refused the job: %1")));
    if (const auto id = slurm::parseSubmitted(output))
        return *id;
    return fail(Error::Kind::Scheduler, Tr::tr("sbatch gave no job id. It said: %1").arg(output.trimmed()));
}

Result<> Scheduler::cancel(const QString &jobId)
{
    KINDLING_TRY(ask(slurm::cancelCommand(jobId), Tr::tr("Slurm did not cancel the job: %1")));
    return {};
}

Result<std::optional<slurm::JobState>> Scheduler::find(const QString &token)
{
    const std::scoped_lock lock(m_mutex);
    if (std::chrono::steady_clock::now() >= m_nextQuery) {
        KINDLING_ASSIGN(const QString output, ask(slurm::queueCommand(), Tr::tr("Slurm did not list the jobs: %1")));
        m_jobs = slurm::parseQueue(output);
        m_nextQuery = std::chrono::steady_clock::now() + m_pollInterval;
    }
    const auto found = std::ranges::find(m_jobs, token, &slurm::JobState::token);
    return found == m_jobs.end() ? std::nullopt : std::optional(*found);
}

Result<QString> Scheduler::ask(const QString &command, const QString &failure)
{
    KINDLING_ASSIGN(const ssh::Reply reply, m_connection.run(command));
    if (reply.exitCode != 0)
        return fail(Error::Kind::Scheduler, failure.arg(reply.errors.simplified()));
    return reply.output;
}

} // namespace kindling
