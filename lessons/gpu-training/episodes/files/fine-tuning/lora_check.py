"""Compares the GPT before and after fine-tuning, from the variables of adapt.py, which the student does not edit."""

from typing import Any

import torch
from torch.optim import Optimizer
from torch.optim.optimizer import register_optimizer_step_pre_hook

zero_shares: dict[Optimizer, float] = {}  # of each optimizer's tensors, those that are all zero before its first step


def count_zeros(optimizer: Optimizer, *_: Any) -> None:
    if optimizer not in zero_shares:
        weights = [weight for group in optimizer.param_groups for weight in group["params"]]
        zero_shares[optimizer] = sum(not weight.any() for weight in weights) / len(weights)


register_optimizer_step_pre_hook(count_zeros)


def facts(script: dict) -> dict:
    before, down, loss_of = script["without_lora"], script["down"], script["next_token_loss"]
    pretrained, model = script["pretrained"], script["model"]
    trainable = sum(weight.numel() for weight in model.parameters() if weight.requires_grad)
    count = sum(weight.numel() for weight, _ in pretrained)
    result = {
        "trainable_share": trainable / count,
        "new_parameters": sum(weight.numel() for weight in model.parameters()) - count,
    }
    if "at_end" not in script:
        return result
    return {
        **result,
        "base_unchanged": all(torch.equal(weight, copy) for weight, copy in pretrained),
        "change_at_start": ((script["at_start"] - before).norm() / before.norm()).item(),
        "starts_at_zero": list(zero_shares.values())[-1],
        "first_loss": loss_of(before, down).item(),
        "loss_ratio": (loss_of(script["at_end"], down) / loss_of(before, down)).item(),
    }
