"""The job's parts. Leave this file as it is, and change train.py.

The pictures are made up. The pauses stand for a shared disk and a
tracking server, which are slow on any cluster.
"""

from __future__ import annotations

import io
import sys
import time
from collections import Counter

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import Dataset

SAMPLES = int(sys.argv[1]) if len(sys.argv) > 1 else 2048

calls: Counter[str] = Counter()


def draw(count: int, seed: int) -> tuple[Tensor, Tensor]:
    """Returns noisy pictures of ten patterns, and their labels."""
    random = torch.Generator().manual_seed(0)
    patterns = torch.randn(10, 1, 4, 4, generator=random)
    patterns = functional.interpolate(patterns, size=12)
    random.manual_seed(seed)
    labels = torch.randint(10, (count,), generator=random)
    noise = torch.randn(count, 1, 12, 12, generator=random)
    return (patterns[labels] + 3 * noise).round(), labels


class TrainingSet(Dataset):
    """Stands for a data set that is too large to keep in RAM."""

    def __init__(self) -> None:
        self._pictures, self._labels = draw(SAMPLES, seed=1)

    def __len__(self) -> int:
        return SAMPLES

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        return self.__getitems__([index])[0]

    def __getitems__(self, indexes: list[int]) -> list:
        time.sleep(0.0004 * len(indexes))
        return [(self._pictures[i], self._labels[i]) for i in indexes]


def read_validation_set() -> tuple[Tensor, Tensor]:
    """Returns the same pictures and labels each time, on the GPU."""
    calls["read_validation_set"] += 1
    time.sleep(0.0003 * SAMPLES)
    pictures, labels = draw(SAMPLES // 2, seed=2)
    return pictures.to("cuda"), labels.to("cuda")


def augment(pictures: Tensor) -> Tensor:
    """Blurs one picture or a batch, and adds random noise."""
    calls["augment"] += 1
    blur = pictures.new_full((1, 1, 1, 3), 1 / 3)
    across = functional.conv2d(pictures, blur, padding=(0, 1))
    both = functional.conv2d(across, blur.mT, padding=(1, 0))
    return torch.normal(pictures.lerp(both, 0.2), 0.3)


@torch.no_grad()
def accuracy(model: nn.Module, data: tuple[Tensor, Tensor]) -> float:
    calls["accuracy"] += 1
    pictures, labels = data
    is_right = model(pictures).argmax(dim=1) == labels
    return is_right.float().mean().item()


def log(step: int, loss: float) -> None:
    """Stands for sending a number to a tracking server."""
    calls["log"] += 1
    time.sleep(0.02)
    print(f"step {step} loss {loss:.4f}")


def save_checkpoint(model: nn.Module) -> None:
    """Stands for writing a file to the shared disk."""
    calls["save_checkpoint"] += 1
    torch.save(model.state_dict(), io.BytesIO())
    time.sleep(0.02)
