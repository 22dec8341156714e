#pragma once

#include "vgpu/caching_allocator.h"

#include <c10/core/Allocator.h>

#include <mutex>

namespace kindling::vgpu {

inline const c10::Device cudaDevice(c10::kCUDA, 0);

/// Torch's allocator for cuda:0: host memory, charged to the card.
class DeviceMemory final : public c10::Allocator
{
public:
    static DeviceMemory &instance();

    /// Throws c10::OutOfMemoryError when the card is full. Only memory that holdsValues() may be touched.
    c10::DataPtr allocate(std::size_t bytes) override;
    void copy_data(void *destination, const void *source, std::size_t count) const override;

    /// Charges memory that a CPU kernel has already filled.
    c10::DataPtr adopt(c10::DataPtr host, std::size_t bytes);

    /// Charges memory that only the real card's kernel would use.
    c10::DataPtr scratch(std::int64_t bytes);

    /// A library's scratch space, which is no tensor of the program's.
    c10::DataPtr workspace(std::int64_t bytes);

    /// Empty if the card has no room: cuDNN then picks a slower algorithm that needs none.
    c10::DataPtr workspaceIfRoom(std::int64_t bytes);

    /// Throws now if `bytes` could not be had even from an empty cache, to spare the CPU a result that cannot be kept.
    void requireRoomFor(std::int64_t bytes);

    /// False for what a dry run only keeps count of.
    static bool holdsValues(std::size_t bytes);

    /// Whether a storage on the card has the values that the real card would have.
    static bool isExact(const c10::Storage &storage);
    static void setExact(const c10::Storage &storage, bool exact);

    CachingAllocator::Counters counters() const;
    CachingAllocator::Counters lifetimeCounters() const;
    CachingAllocator::StatisticsByPool statistics() const;
    std::int64_t freeBytes() const;
    void resetPeaks();
    void emptyCache();
    void cap(std::int64_t bytes);

private:
    struct Charge;

    DeviceMemory();
    void noteChange();
    std::unique_ptr<Charge> tryCharge(std::int64_t bytes);
    std::unique_ptr<Charge> charge(std::int64_t bytes);
    static c10::DataPtr publish(std::unique_ptr<Charge> charged, c10::DataPtr host);
    [[noreturn]] void throwOutOfMemory(std::int64_t bytes) const;

    mutable std::mutex m_mutex;
    CachingAllocator m_allocator;
    CachingAllocator::Counters m_lifetime;
    std::int64_t m_capBytes = 0;
    bool m_inherited = false; ///< by a fork, from a process that had used the card
};

} // namespace kindling::vgpu
