#pragma once

#include "remote/jobs/scheduler.h"
#include "remote/practice/practice_cluster.h"
#include "remote/sites/site.h"

namespace kindling {

using Announce = std::function<void(const QString &)>;

/// The hosts that a login goes through, as the user's ~/.ssh/config has them.
Result<ssh::Route> routeTo(const Site &site, const std::stop_token &stop = {});

/// A login to a cluster.
struct ClusterLogin
{
    std::unique_ptr<practice::PracticeCluster> practice; ///< outlives the connection to it
    std::unique_ptr<ssh::Connection> connection;
    std::unique_ptr<Scheduler> scheduler;
};

/// Logs in to each cluster once, for every run and every thread, and stays logged in while it lives.
class ClusterLogins
{
public:
    explicit ClusterLogins(ssh::Prompter &user) : m_user(user) {}

    ssh::Prompter &user() const { return m_user; }

    /// Logs in again if the connection has broken. Callers that wait for the same login share its result, so the user
    /// is asked only once.
    Result<std::shared_ptr<ClusterLogin>> open(const Site &site, const Announce &announce, const std::stop_token &stop);

    /// Returns null if there is no live login. It never blocks for long, and never prompts.
    std::shared_ptr<ClusterLogin> current(const QString &id);

private:
    struct Login
    {
        std::timed_mutex mutex;
        QString address; ///< the profile's address at the time of the login
        std::shared_ptr<ClusterLogin> cluster;
        std::optional<Error> failure;
        std::atomic<int> attempts = 0;
    };

    Login &loginFor(const QString &id);
    Result<std::shared_ptr<ClusterLogin>> logIn(const Site &site, const Announce &announce,
                                                const std::stop_token &stop);

    ssh::Prompter &m_user;
    std::mutex m_mutex;
    std::map<QString, Login> m_logins;
};

} // namespace kindling
