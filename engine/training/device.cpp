#include "training/device.h"

#include <c10/core/Event.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include <chrono>
#include <fstream>

namespace kindling::training {
namespace {

std::string processorName()
{
    std::ifstream processors("/proc/cpuinfo");
    for (std::string line; std::getline(processors, line);) {
        if (const auto colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos)
            return "CPU (" + line.substr(colon + 2) + ')';
    }
    return "CPU";
}

} // namespace

Device cpuDevice()
{
    const std::string name = processorName();
    return {.info = {.kind = DeviceKind::Cpu, .name = name}, .measuredOn = name};
}

double timeOn(c10::Device device, const std::function<void()> &work)
{
    if (device.is_cpu()) {
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    const c10::Stream stream = c10::impl::VirtualGuardImpl(device.type()).getStream(device);
    c10::Event start(device.type(), c10::EventFlag::BACKEND_DEFAULT);
    c10::Event end(device.type(), c10::EventFlag::BACKEND_DEFAULT);
    start.record(stream);
    work();
    end.record(stream);
    end.synchronize();
    return start.elapsedTime(end) / 1000;
}

} // namespace kindling::training
