#include "protocol/card.h"

namespace kindling {

std::int64_t Card::cublasWorkspaceBytes() const
{
    // PyTorch's defaults for CUBLAS_WORKSPACE_CONFIG: ":4096:8" on these generations, ":4096:2:16:8" on the rest.
    const int major = capability / 10;
    return major == 9 || major == 10 || major == 12 ? 32 * mebibyte : (8 * mebibyte) + (128 * kibibyte);
}

} // namespace kindling
