#pragma once

#include "app/cli/command.h"
#include "protocol/card.h"
#include "remote/sites/site.h"

namespace kindling::cli {

/// --card, --gpus, --cpus, --mem, --time and --max-jobs, which `run` and `export` share.
QList<Argument> resourceArguments();
Result<slurm::Resources> readResources(const Invocation &invocation, const std::optional<Site> &site);

Argument workArgument();
Argument setArgument();

Argument siteArgument();
Result<std::optional<Site>> readSiteOption(const Invocation &invocation);

/// Without --card it is the site's usual one, or else an L40S.
Argument cardArgument();
Result<Card> readCardOption(const Invocation &invocation, const std::optional<Site> &site);

} // namespace kindling::cli
