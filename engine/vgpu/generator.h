#pragma once

#include <ATen/core/Generator.h>

namespace kindling::vgpu {

/// Generators for cuda:0. Their numbers come from a CPU generator inside, so they are not a real card's.
const at::Generator &defaultGenerator();
at::Generator newGenerator();

/// Makes this thread's next newGenerator() return the default one.
void lendDefaultGenerator();

/// The CPU generator inside `generator`. Throws as CUDA does if `generator` is not the card's.
at::Generator hostGenerator(const at::Generator &generator);

/// While this lives, CPU kernels that are given no generator draw from the card's. Dropout on the card then leaves
/// the CPU's random numbers alone, as it does on a real one.
class CardRandomness
{
public:
    CardRandomness();
    ~CardRandomness();
    CardRandomness(const CardRandomness &) = delete;
    CardRandomness &operator=(const CardRandomness &) = delete;
};

} // namespace kindling::vgpu
