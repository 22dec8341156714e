#pragma once

#include "training/layers.h"

namespace kindling::training {

/// Activation checkpointing: runs `layer` keeping nothing but its input, and runs it again when its gradients are
/// needed. The second run draws the same random numbers, and leaves the running statistics as they were.
at::Tensor runCheckpointed(Layer &layer, const at::Tensor &input);

} // namespace kindling::training
