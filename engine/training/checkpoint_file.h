#pragma once

#include "training/state_dict.h"

#include <filesystem>

namespace kindling::training {

/// Writes what torch.load reads, with weights_only too. The file appears whole or not at all.
void writeCheckpointFile(const std::filesystem::path &file, const StateDict &state);

/// Throws if any byte of the file has changed since it was written.
StateDict readCheckpointFile(const std::filesystem::path &file);

} // namespace kindling::training
