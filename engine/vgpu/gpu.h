#pragma once

#include "protocol/card.h"
#include "vgpu/caching_allocator.h"

#include <cstdint>

/// The virtual GPU makes cuda:0 exist in a LibTorch built without CUDA. The CPU does the arithmetic, and memory and
/// time are charged to a card. docs/virtual-gpu.md has the method and its limits.
namespace kindling::vgpu {

struct Settings
{
    Card card;
    bool dry = false; ///< follow shapes and memory, and skip the arithmetic
    std::int64_t otherProcessBytes = 0;

    static void fields(auto &self, auto &&field)
    {
        field("card", self.card);
        field("dry", self.dry);
        field("other_process_bytes", self.otherProcessBytes);
    }
};

/// What the operators so far would have cost on the card, each part in seconds at the card's peak rates.
struct Work
{
    double matrixProducts = 0;
    double convolutions = 0;
    double memoryTraffic = 0;
    double transposes = 0; ///< traffic that channels_last would have spared
    double launches = 0;   ///< the card waiting for the next operator

    /// The sum, with each part slowed to what cards really reach.
    double estimatedSeconds() const;

    static void fields(auto &self, auto &&field)
    {
        field("matrix_products", self.matrixProducts);
        field("convolutions", self.convolutions);
        field("memory_traffic", self.memoryTraffic);
        field("transposes", self.transposes);
        field("launches", self.launches);
    }
};

/// Plugs the card in. Call once, before the process's first backward pass.
void start(const Settings &settings);
bool isRunning();
const Settings &settings();

CachingAllocator::Counters memoryCounters();
std::int64_t freeBytes();
void resetPeaks();
void emptyCache();

/// As torch.cuda.set_per_process_memory_fraction.
void capMemory(std::int64_t bytes);

/// True while this thread charges a cuBLAS or cuDNN workspace, for those who watch allocations.
bool isAllocatingWorkspace();

Work workDone();

/// How often a dry run was asked for a value that it had not computed.
std::int64_t madeUpValues();

} // namespace kindling::vgpu
