#pragma once

#include "protocol/work_order.h"
#include "training/device.h"

#include <ostream>

namespace kindling::training {

using EventSink = std::function<void(const Event &)>;

/// Carries out an order from its last checkpoint to its end, and returns how it ended. `log` gets what train.py would
/// print. Running out of GPU memory is an ending; any other failure is thrown.
FinishedEvent train(const WorkOrder &order, const Device &device, const EventSink &report, std::ostream &log);

} // namespace kindling::training
