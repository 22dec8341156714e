#pragma once

#include <ATen/Context.h>

namespace kindling::training {

inline at::Tensor randomState(at::Device device)
{
    at::Generator generator = at::globalContext().defaultGenerator(device);
    const std::scoped_lock lock(generator.mutex());
    return generator.get_state();
}

inline void setRandomState(at::Device device, const at::Tensor &state)
{
    at::Generator generator = at::globalContext().defaultGenerator(device);
    const std::scoped_lock lock(generator.mutex());
    generator.set_state(state);
}

} // namespace kindling::training
