#pragma once

#include "base/result.h"
#include "protocol/experiment.h"

namespace kindling {

/// The experiment as a plain train.py, with only the code that its knobs need. One that `resumes` looks for a
/// checkpoint even if it saves none.
Result<QString> renderTrainScript(const Experiment &experiment, std::optional<qint64> stopAfter = {},
                                  bool resumes = false);

} // namespace kindling
