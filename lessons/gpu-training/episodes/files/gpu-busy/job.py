"""The data and the model. You do not need to change this file.

The pictures are made up. Where a real job would decode them, or
update a progress bar, this one keeps a CPU busy for a fixed time.
"""

from __future__ import annotations

import sys
import time

import torch
from torch import Tensor, nn
from torch.utils.data import Dataset, default_collate

SAMPLES = int(sys.argv[1]) if len(sys.argv) > 1 else 6144
DECODING_SECONDS = 0.00012  # for each picture
PROGRESS_SECONDS = 0.0025  # for each step

reported: list[float] = []


def work_until(cpu_time: float) -> None:
    while time.thread_time() < cpu_time:
        pass


class Pictures(Dataset):
    def __init__(self) -> None:
        self.examples = list(torch.randn(10, 3, 64, 64))

    def __len__(self) -> int:
        return SAMPLES

    def __getitem__(self, index: int) -> tuple[Tensor, int]:
        return self.examples[index % 10], index % 10


def decode(samples: list) -> list[Tensor]:
    """Turns a list of samples into one batch."""
    end = time.thread_time() + len(samples) * DECODING_SECONDS
    batch = default_collate(samples)
    work_until(end)
    return batch


def make_model() -> nn.Module:
    layers = []
    channels = 3
    for width in (32, 64, 96, 128, 128, 192):
        stride = 2 if width in (32, 96) else 1
        layers.append(nn.Conv2d(channels, width, 3, stride, 1))
        layers.append(nn.ReLU())
        channels = width
    layers += [nn.AdaptiveAvgPool2d(1), nn.Flatten()]
    return nn.Sequential(*layers, nn.Linear(channels, 10))


def update_progress() -> None:
    """Stands for the Python that a loop runs between steps."""
    work_until(time.thread_time() + PROGRESS_SECONDS)


def report(losses: list) -> None:
    reported[:] = [float(loss) for loss in losses]
    print(f"Recorded the losses of {len(reported)} steps.")
