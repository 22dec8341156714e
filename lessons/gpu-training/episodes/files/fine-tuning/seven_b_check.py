"""Records what is frozen, what learns, and how often the blocks run."""

import sys
from collections import Counter
from typing import Any

from torch import nn
from torch.nn.modules.module import register_module_forward_pre_hook
from torch.optim import Optimizer
from torch.optim.optimizer import register_optimizer_step_pre_hook

BATCH = 4

tokens: Counter[nn.Module] = Counter()  # that each block has been given, with those that it computes again
counts: Counter[str] = Counter()


def count_tokens(module: nn.Module, inputs: tuple) -> None:
    if type(module).__name__ == "Block":
        tokens[module] += inputs[0].shape[:2].numel()
    elif isinstance(module, nn.Embedding):
        counts["tokens"] += inputs[0].numel()


def count_step(optimizer: Optimizer, *_: Any) -> None:
    weights = [weight for group in optimizer.param_groups for weight in group["params"]]
    counts["steps"] += 1
    counts["learning"] = sum(weight.numel() for weight in weights if weight.grad is not None)


register_module_forward_pre_hook(count_tokens)
register_optimizer_step_pre_hook(count_step)


def facts(script: dict) -> dict:
    size = sys.modules["sizes"].SEVEN_B
    weights = [weight for block in tokens for weight in block.parameters()]
    trainable = sum(weight.numel() for weight in weights if weight.requires_grad)
    result = {
        "trainable_share": trainable / sum(weight.numel() for weight in weights),
        "weight_bytes": max(weights, key=lambda weight: weight.numel()).element_size(),
        "recomputes": max(tokens.values()) > counts["tokens"],
    }
    if not counts["steps"]:
        return result
    model = nn.ModuleList([*tokens, *(value for value in script.values() if isinstance(value, nn.Module))])
    is_whole = sum(weight.numel() for weight in weights) >= 12 * size.blocks * size.width**2
    every_block_learns = all(any(weight.requires_grad for weight in block.parameters()) for block in tokens)
    return {
        **result,
        "learning": counts["learning"],
        "all_weight_bytes": sum(weight.numel() * weight.element_size() for weight in model.parameters()),
        "every_block_learns": every_block_learns and counts["learning"] >= trainable,
        "same_work": is_whole and counts["tokens"] >= counts["steps"] * BATCH * size.length,
    }
