"""CIFAR-10 from $DATA_DIR, or else shapes. It downloads nothing."""

from __future__ import annotations

import os
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.utils.data import TensorDataset

OBJECTS = "plane car bird cat deer dog frog horse ship truck"
SHAPES = "disc ring square frame diamond plus cross triangle dash bar"
loaded = {}  # the class names, and the two data sets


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
        shapes = make_shapes(samples, 1), make_shapes(samples // 5, 2)
        loaded.update(names=SHAPES.split(), data=shapes)
        return shapes
    print(f"This uses CIFAR-10, from {root}.")
    at_home = root.is_relative_to(Path.home().resolve())
    if at_home and "SLURM_JOB_ID" in os.environ:
        print("That is in your home folder. Move it to scratch.")
    testing = read_cifar10(root, train=False)
    photographs = first(samples, training), first(samples // 5, testing)
    loaded.update(names=OBJECTS.split(), data=photographs)
    return photographs


@torch.no_grad()
def predict(model: nn.Module, data: TensorDataset) -> Tensor:
    device = next(model.parameters()).device
    model.eval()
    batches = data.tensors[0].split(32)
    return torch.cat([model(x.to(device)).argmax(1).cpu() for x in batches])


def draw(data: TensorDataset, predictions: Tensor) -> None:
    """Writes predictions.png, with the first 16 images."""
    from PIL import Image, ImageDraw

    sheet = Image.new("RGB", (8 * 72 + 8, 2 * 100 + 8), "white")
    pen = ImageDraw.Draw(sheet)
    names = loaded["names"]
    for index, predicted in enumerate(predictions[:16].tolist()):
        pixels, label = data[index]
        rgb = (pixels / 4 + 0.5).clamp(0, 1).mul(255).byte()
        image = Image.fromarray(rgb.permute(1, 2, 0).numpy())
        x, y = 8 + index % 8 * 72, 8 + index // 8 * 100
        sheet.paste(image.resize((64, 64), Image.BICUBIC), (x, y))
        if predicted == label:
            pen.text((x, y + 66), names[predicted], "#15713B")
        else:
            text = f"{names[predicted]}?\nis {names[label]}"
            pen.text((x, y + 66), text, "#C0181F", spacing=0)
    sheet.save("predictions.png")


def test(model: nn.Module, data: TensorDataset) -> None:
    predictions = predict(model, data)
    accuracy = (predictions == data.tensors[1]).float().mean()
    print(f"test accuracy {accuracy:.1%}")
    try:
        draw(data, predictions)
    except ImportError:
        print("To see the images, install the package pillow.")
