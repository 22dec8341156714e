#pragma once

#include "app/cli/command.h"
#include "remote/slurm/resources.h"

namespace kindling::cli {

/// --card, --gpus, --cpus, --mem and --time, which `run` and `export` share.
QList<Argument> resourceArguments();
Result<slurm::Resources> readResources(const Invocation &invocation);

Argument setArgument();

} // namespace kindling::cli
