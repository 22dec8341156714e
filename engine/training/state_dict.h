#pragma once

#include <ATen/core/ivalue.h>

namespace kindling::training {

/// A Python dictionary, as state_dict() returns and torch.load reads.
using StateDict = c10::impl::GenericDict;

inline StateDict makeDict(std::initializer_list<std::pair<c10::IValue, c10::IValue>> entries = {})
{
    StateDict dict(c10::AnyType::get(), c10::AnyType::get());
    for (const auto &[key, value] : entries)
        dict.insert(key, value);
    return dict;
}

} // namespace kindling::training
