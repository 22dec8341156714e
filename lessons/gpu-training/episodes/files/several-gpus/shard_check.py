"""Records which share of the model rank 0 trains."""

import sys
from typing import Any

from torch import Tensor, nn
from torch.nn.modules.module import register_module_forward_pre_hook
from torch.optim import Optimizer
from torch.optim.optimizer import register_optimizer_step_pre_hook

counts = {"held": 0, "updated": 0, "sharded": 0}


def local_size(weight: Tensor) -> int:
    return (weight.to_local() if hasattr(weight, "to_local") else weight).numel()


def count_sharded(module: nn.Module, _inputs: tuple) -> None:
    """`fully_shard` gives each module a class whose name begins with FSDP."""
    sharded = sum(type(part).__name__.startswith("FSDP") for part in module.modules())
    counts["sharded"] = max(counts["sharded"], sharded)


def count_weights(optimizer: Optimizer, *_: Any) -> None:
    weights = [weight for group in optimizer.param_groups for weight in group["params"]]
    counts["held"] = sum(local_size(weight.detach()) for weight in weights)
    counts["updated"] = sum(local_size(weight.detach()) for weight in weights if weight.grad is not None)


register_module_forward_pre_hook(count_sharded)
register_optimizer_step_pre_hook(count_weights)


def facts(_script: dict) -> dict:
    large = sys.modules["large"]
    parameters = large.BLOCKS * 8 * large.width() ** 2
    return {
        "billions": parameters / 1e9,
        "sharded_modules": counts["sharded"],
        "share_in_optimizer": counts["held"] / parameters,
        "share_updated": counts["updated"] / parameters,
    }
