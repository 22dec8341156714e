#pragma once

#include "protocol/event.h"

#include <c10/core/Device.h>

#include <functional>

namespace kindling::training {

/// Where a session trains. The worker makes one for the CPU, the virtual GPU or a real one.
struct Device
{
    c10::Device torch = c10::kCPU;
    DeviceInfo info;
    std::string measuredOn;
    std::optional<std::int64_t> capacityBytes; ///< what PyTorch may use, and all else on the card

    /// Each is empty where the device has no answer.
    std::function<std::int64_t()> usedBytes;  ///< by every process
    std::function<double()> estimatedSeconds; ///< for all the work so far
    std::function<bool()> isAllocatingWorkspace;
};

Device cpuDevice();

/// Runs `work` and waits for the device. A GPU is timed with events, since its work outlasts the calls that start it.
double timeOn(c10::Device device, const std::function<void()> &work);

} // namespace kindling::training
