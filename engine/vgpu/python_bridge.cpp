// What engine/python/kindling_vgpu calls through ctypes.

#include "vgpu/generator.h"
#include "vgpu/gpu.h"

using namespace kindling;

extern "C" {

/// Takes vgpu::Settings as JSON. Returns null, or what went wrong.
const char *kindling_vgpu_start(const char *settings)
{
    static std::string problem;
    try {
        vgpu::start(Json::parse(settings).get<vgpu::Settings>());
        return nullptr;
    } catch (const std::exception &error) {
        problem = error.what();
        return problem.c_str();
    }
}

/// Every counter, as JSON that lasts until this thread's next call.
const char *kindling_vgpu_counters()
{
    thread_local std::string text;
    const auto memory = vgpu::memoryCounters();
    const vgpu::Work work = vgpu::workDone();
    text = toText({{"allocated", memory.allocated},
                   {"reserved", memory.reserved},
                   {"peak_allocated", memory.peakAllocated},
                   {"peak_reserved", memory.peakReserved},
                   {"free", vgpu::freeBytes()},
                   {"work", work},
                   {"estimated_seconds", work.estimatedSeconds()},
                   {"made_up_values", vgpu::madeUpValues()}});
    return text.c_str();
}

/// Python has no way to name the default generator of a device that it was not built for. After this call, the next
/// torch.Generator("cuda") is that one.
void kindling_vgpu_lend_default_generator()
{
    vgpu::lendDefaultGenerator();
}

void kindling_vgpu_reset_peaks()
{
    vgpu::resetPeaks();
}

void kindling_vgpu_empty_cache()
{
    vgpu::emptyCache();
}

void kindling_vgpu_cap_memory(std::int64_t bytes)
{
    vgpu::capMemory(bytes);
}
}
