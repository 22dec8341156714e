#pragma once

#include "base/result.h"
#include "remote/slurm/lint.h"

#include <stop_token>

namespace kindling {

/// The first syntax error, by Python's own compiler. Nothing is run.
Result<slurm::Findings> checkPythonSyntax(const QString &source, const std::stop_token &stop);

} // namespace kindling
