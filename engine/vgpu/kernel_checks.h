#pragma once

#include "vgpu/operators.h"

namespace kindling::vgpu {

/// What CUDA's kernel for an operator refuses, where the CPU's or Meta's accepts it or has other words for it.
class KernelChecks
{
public:
    explicit KernelChecks(const c10::OperatorHandle &op);

    /// Shapes and types.
    void checkOperands(Arguments arguments) const;

    /// The kernel's assertions on labels and indices. Values that a dry run made up always pass.
    void checkValues(Arguments arguments) const;

private:
    using Check = void (*)(Arguments);

    Check m_operands = nullptr;
    Check m_values = nullptr;
};

} // namespace kindling::vgpu
