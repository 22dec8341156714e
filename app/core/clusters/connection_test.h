#pragma once

#include "app/core/clusters/checklist.h"
#include "app/core/work/workbench.h"

namespace kindling {

/// As it stands before the test.
Checklist connectionChecklist();

/// From logging in to a real job on a GPU. What the cluster says of itself on the way corrects its profile.
Checklist testConnection(Workbench &workbench, const QString &cluster, const ChecklistChanged &changed,
                         const std::stop_token &stop);

/// The same without the job, and with the profile left as it is: for thirty students who were all given one.
Checklist testLogin(Workbench &workbench, const QString &cluster, const ChecklistChanged &changed,
                    const std::stop_token &stop);

} // namespace kindling
