#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>
#include <c10/util/flat_hash_map.h>

namespace kindling::vgpu {

/// Carries the values of one operator call from the card to the host's kernel, and its results back.
///
/// A tensor on the card goes over as an alias: a CPU tensor on the same memory, or a Meta tensor in a dry run. The
/// original is never relabelled, so other threads can go on using it.
class HostCall
{
public:
    HostCall();

    c10::IValue toHost(const c10::IValue &value);
    at::Tensor toHost(const at::Tensor &tensor);

    /// Copies back what the kernel did to an argument other than write to it: resize_, set_, a resized `out`.
    void writeBack(const c10::IValue &original);

    /// An argument's alias becomes the argument again, a view becomes a view of it, and new memory is charged.
    c10::IValue toCard(const c10::IValue &value);

private:
    c10::Storage toHost(const c10::Storage &storage);
    c10::Storage toCard(const c10::Storage &storage);
    at::Tensor toCard(const at::Tensor &tensor);
    void writeBack(const at::Tensor &original);

    /// Two maps, so that aliasing among the arguments is the same on both sides.
    template<typename Handle, typename Impl>
    struct Twins
    {
        ska::flat_hash_map<const Impl *, Handle> onHost;
        ska::flat_hash_map<const Impl *, Handle> onCard;
    };

    c10::Device m_host;
    Twins<at::Tensor, c10::TensorImpl> m_tensors;
    Twins<c10::Storage, c10::StorageImpl> m_storages;
};

/// Calls `visit` on each defined tensor in a tensor or a list of them.
template<typename Visit>
void forEachTensor(const c10::IValue &value, const Visit &visit)
{
    if (value.isTensor()) {
        if (value.toTensor().defined())
            visit(value.toTensor());
    } else if (value.isList()) {
        for (const c10::IValue &element : value.toListRef())
            forEachTensor(element, visit);
    }
}

} // namespace kindling::vgpu
