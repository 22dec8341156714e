"""The data and the model. They are the same in every process."""

import argparse

import torch
from torch import nn
from torch.utils.data import TensorDataset

parser = argparse.ArgumentParser()
parser.add_argument("--samples", type=int, default=2560)
SAMPLES = parser.parse_args().samples


def make_data(samples: int = SAMPLES, seed: int = 1) -> TensorDataset:
    """The class is the position of the largest of four inputs."""
    generator = torch.Generator().manual_seed(seed)
    inputs = torch.randn(samples, 16, generator=generator)
    return TensorDataset(inputs, inputs[:, :4].argmax(dim=1))


def make_model() -> nn.Module:
    torch.manual_seed(0)
    return nn.Sequential(
        nn.Linear(16, 64),
        nn.Tanh(),
        nn.Linear(64, 4),
    )


@torch.no_grad()
def mean_loss(model: nn.Module, data: TensorDataset) -> float:
    device = next(model.parameters()).device
    inputs, targets = (part.to(device) for part in data.tensors)
    return nn.functional.cross_entropy(model(inputs), targets).item()
