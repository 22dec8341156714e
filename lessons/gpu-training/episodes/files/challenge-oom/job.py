"""The challenge's model and data, and a report of each step.

A GPU larger than an L40S is capped at that size. On a smaller one,
FULL_BATCH shrinks to match, so the same scripts fit and fail.
"""

import argparse
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torchvision.models import resnet152

parser = argparse.ArgumentParser()
parser.add_argument("--steps", type=int, default=2)
STEPS = parser.parse_args().steps

L40S = 45_500 * 2**20
card = torch.cuda.get_device_properties(0).total_memory
torch.cuda.set_per_process_memory_fraction(min(1.0, L40S / card))
FULL_BATCH = min(256, 8 * round(32 * card / L40S))

with torch.device("cuda"):
    model = resnet152()
optimizer = torch.optim.Adam(model.parameters())


def batches(size: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Made-up photographs and their labels, already on the GPU."""
    for _ in range(STEPS):
        yield (
            torch.randn(size, 3, 300, 600, device="cuda"),
            torch.randint(1000, (size,), device="cuda"),
        )


class Report:
    """Counts the samples whose gradients reach each step."""

    def __init__(self) -> None:
        self.samples = 0
        self.size = (0, 0)
        self.dtype = None
        self.last_step = 0  # its samples
        model.conv1.register_forward_hook(self.entered)
        model.fc.register_forward_hook(self.left)
        optimizer.register_step_post_hook(self.stepped)

    def entered(self, _: nn.Module, args: tuple, out: Tensor) -> None:
        self.size, self.dtype = tuple(args[0].shape[2:]), out.dtype

    def left(self, _: nn.Module, _args: tuple, out: Tensor) -> None:
        if out.requires_grad:
            out.register_hook(self.count)

    def count(self, gradient: Tensor) -> None:
        if model.fc.weight.grad is None:  # zero_grad dropped the rest
            self.samples = 0
        self.samples += len(gradient)

    def stepped(self, *_: object) -> None:
        peak = torch.cuda.max_memory_allocated() / 2**30
        print(f"A step of {self.samples} samples. Peak {peak:.1f} GiB")
        self.last_step, self.samples = self.samples, 0


report = Report()
