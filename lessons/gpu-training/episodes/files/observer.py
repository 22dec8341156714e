"""Watches a script train, for the exercises' checks. It never waits for the GPU."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.modules.module import register_module_forward_hook, register_module_forward_pre_hook
from torch.optim.optimizer import register_optimizer_step_post_hook


class Observer:
    def __init__(self) -> None:
        self.model: nn.Module | None = None  # the last outermost module with weights that was trained
        self.optimizer: torch.optim.Optimizer | None = None
        self.layers: dict[nn.Module, torch.dtype] = {}  # those with weights of their own, and their output's type
        self.types: set[torch.dtype] = set()  # of all their outputs so far
        self.samples = 0  # that the model has seen in training
        self.steps = 0
        self.loss: Tensor | None = None  # of the last backward pass
        self.depth = 0
        register_module_forward_pre_hook(self.entered)
        register_module_forward_hook(self.left)
        register_optimizer_step_post_hook(self.stepped)
        self.original_backward = Tensor.backward
        Tensor.backward = lambda loss, *args, **kwargs: self.backward(loss, *args, **kwargs)

    def entered(self, _module: nn.Module, _inputs: tuple) -> None:
        self.depth += 1

    def left(self, module: nn.Module, inputs: tuple, output: Any) -> None:
        self.depth -= 1
        if not (isinstance(output, Tensor) and output.requires_grad):
            return
        if next(module.parameters(recurse=False), None) is not None:
            self.layers[module] = output.dtype
            self.types.add(output.dtype)
        if self.depth == 0 and inputs and next(module.parameters(), None) is not None:
            self.model = module
            self.samples += len(inputs[0])

    def stepped(self, optimizer: torch.optim.Optimizer, *_: Any) -> None:
        self.optimizer = optimizer
        self.steps += 1

    def backward(self, loss: Tensor, *args: Any, **kwargs: Any) -> None:
        self.loss = loss.detach()
        self.original_backward(loss, *args, **kwargs)

    def weights(self) -> list[Tensor]:
        """Those that the last optimizer trains."""
        groups = self.optimizer.param_groups if self.optimizer else []
        return [weight for group in groups for weight in group["params"]]

    def facts(self) -> dict[str, Any]:
        weights = self.weights()
        return {
            "on_gpu": bool(weights) and all(weight.is_cuda for weight in weights),
            "last_loss": None if self.loss is None else self.loss.float().mean().item(),
            "samples": self.samples,
        }
