#pragma once

#include "app/core/store/chosen_cluster.h"
#include "lessons/course/course.h"

namespace kindling {

/// Replaces each {{site.NAME}} in a course's text or file. Unknown names are left unchanged.
QString withSiteFacts(QString text, const Site &site);

/// The site that a step's text refers to: the student's chosen cluster. A terminal step uses the practice cluster, if
/// this computer can host it. The practice cluster also replaces an unreadable profile, which the caller reports.
Site siteFor(const course::Step &step, const ChosenCluster &chosen);

/// The arguments with which `ssh` reaches the site.
QStringList sshOptionsOf(const Site &site);
QString sshDestinationOf(const Site &site);

} // namespace kindling
