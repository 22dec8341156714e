#pragma once

#include "remote/practice/practice_cluster.h"

namespace kindling::practice {

/// Writes `ssh`, `scp`, `sftp` and `rsync` commands that know the cluster as the host `practice`, and otherwise follow
/// the user's own configuration, which is not changed. Returns their folder, for the front of PATH.
Result<QString> writeClientTools(const PracticeCluster &cluster);

} // namespace kindling::practice
