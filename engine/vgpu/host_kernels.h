#pragma once

#include "vgpu/operators.h"

namespace kindling::vgpu {

/// The operator's CPU kernel, or what stands in where the CPU's is missing, refuses what CUDA's takes, or is slow.
HostKernel hostKernelFor(const c10::OperatorHandle &op);

} // namespace kindling::vgpu
