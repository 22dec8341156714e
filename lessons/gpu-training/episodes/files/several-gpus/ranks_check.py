"""Records how torchrun has spread the ranks, and whether they added up their numbers."""

import os

import torch


def facts(script: dict) -> dict:
    ranks = int(os.environ["WORLD_SIZE"])
    numbers = [value.item() for value in script.values() if isinstance(value, torch.Tensor) and value.numel() == 1]
    return {
        "ranks": ranks,
        "nodes": int(os.environ["GROUP_WORLD_SIZE"]),
        "has_sum": sum(10 * (rank + 1) for rank in range(ranks)) in numbers,
    }
