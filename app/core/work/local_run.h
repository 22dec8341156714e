#pragma once

#include "app/core/cards/place.h"
#include "app/core/work/recorder.h"

#include <stop_token>

namespace kindling {

/// Runs the worker, or Python under the probe, to its end. A stop cancels it.
Result<RunRecord> driveLocalRun(Recorder &recorder, const Place &place, const std::stop_token &stop);

/// How a run ends that would exhaust this computer's RAM, if this one would.
std::optional<FinishedEvent> refuseIfTooLarge(const RunRecord &record, const std::optional<Card> &card,
                                              const std::stop_token &stop);

} // namespace kindling
