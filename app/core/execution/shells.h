#pragma once

#include "app/core/execution/cluster_logins.h"

/// Interactive shells for the window's terminals. Calls block.
namespace kindling {

/// Uses the login that `logins` has, so the user is not asked again, unless the site allows one session on a login.
Result<std::unique_ptr<Pty>> openClusterShell(ClusterLogins &logins, const Site &site,
                                              const ssh::TerminalRequest &request, const Announce &announce,
                                              const std::stop_token &stop);

/// The user's own shell. If this computer can host the practice cluster, `ssh`, `scp`, `sftp` and `rsync` know it there
/// as the host `practice`, and it runs while the shell does.
Result<std::unique_ptr<Pty>> openLaptopShell(QSize size, const Announce &announce, const std::stop_token &stop);

} // namespace kindling
