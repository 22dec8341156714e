"""CIFAR-10 from $DATA_DIR, or else shapes. It downloads nothing."""

from __future__ import annotations

import os
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.utils.data import TensorDataset


def read_binary(folder: Path, names: list[str]) -> TensorDataset:
    """A record is a label, and then the pixels."""
    files = [(folder / f"{name}.bin").read_bytes() for name in names]
    data = bytearray().join(files)
    records = torch.frombuffer(data, dtype=torch.uint8).view(-1, 3073)
    pixels = records[:, 1:].unflatten(1, (3, 32, 32))
    return TensorDataset(pixels, records[:, 0])


def read_cifar10(root: Path, train: bool) -> TensorDataset | None:
    if (root / "cifar10").is_dir():  # Kindling's copy
        batches = [f"data_batch_{n}" for n in range(1, 6)]
        names = batches if train else ["test_batch"]
        return read_binary(root / "cifar10", names)
    if (root / "cifar-10-batches-py").is_dir():  # torchvision's
        from torchvision.datasets import CIFAR10

        data = CIFAR10(str(root), train, download=False)
        pixels = torch.from_numpy(data.data).permute(0, 3, 1, 2)
        return TensorDataset(pixels, torch.tensor(data.targets))
    return None


def ten_shapes() -> Tensor:
    y = torch.linspace(-2.2, 2.2, 44).view(-1, 1).expand(44, 44)
    across, down = y.t().abs(), y.abs()
    radius = torch.hypot(across, down)
    far, near = torch.max(across, down), torch.min(across, down)
    masks = [
        radius < 1,  # disc
        (radius < 1) & (radius > 0.6),  # ring
        far < 0.8,  # square
        (far < 0.9) & (far > 0.55),  # frame
        across + down < 1,  # diamond
        (far < 1) & (near < 0.25),  # plus
        (far < 0.9) & (far - near < 0.3),  # cross
        (y < 0.8) & (y > 2 * across - 1),  # triangle
        (across < 1) & (down < 0.3),  # flat bar
        (across < 0.3) & (down < 1),  # upright bar
    ]
    return torch.stack(masks).float()


def make_shapes(count: int, seed: int) -> TensorDataset:
    """Each has its own place and colour, under noise."""
    random = torch.Generator().manual_seed(seed)
    labels = torch.randint(10, (count,), generator=random)
    top, left = torch.randint(13, (2, count), generator=random)
    windows = ten_shapes().unfold(1, 32, 1).unfold(2, 32, 1)
    figures = windows[labels, top, left].unsqueeze(1) - 0.5
    colours = 1 + torch.rand(count, 3, 1, 1, generator=random)
    noise = torch.randn(count, 3, 32, 32, generator=random)
    return TensorDataset(noise.addcmul_(figures, colours), labels)


def first(count: int, data: TensorDataset) -> TensorDataset:
    pixels, labels = data[:count]
    return TensorDataset((pixels / 255 - 0.5) * 4, labels.long())


def load(samples: int) -> tuple[TensorDataset, TensorDataset]:
    """So many images to train on, and a fifth as many for the test."""
    root = Path(os.environ.get("DATA_DIR", "data")).resolve()
    training = read_cifar10(root, train=True)
    if training is None:
        print("CIFAR-10 is not in $DATA_DIR, so this uses shapes.")
        return make_shapes(samples, 1), make_shapes(samples // 5, 2)
    print(f"This uses CIFAR-10, from {root}.")
    at_home = root.is_relative_to(Path.home().resolve())
    if at_home and "SLURM_JOB_ID" in os.environ:
        print("That is in your home folder. Move it to scratch.")
    testing = read_cifar10(root, train=False)
    return first(samples, training), first(samples // 5, testing)


@torch.no_grad()
def test(model: nn.Module, data: TensorDataset) -> None:
    """Prints its accuracy, and how many convolutions took part."""
    used = set()
    for layer in model.modules():
        if isinstance(layer, nn.Conv2d):
            layer.register_forward_hook(lambda it, *_: used.add(it))
    device = next(model.parameters()).device
    model.eval()
    correct = 0
    for start in range(0, len(data), 32):
        inputs, targets = data[start : start + 32]
        guesses = model(inputs.to(device)).argmax(1).cpu()
        correct += (guesses == targets).sum().item()
    print(f"{len(used)} convolutions, on {device}")
    print(f"test accuracy {correct / len(data):.1%}")
