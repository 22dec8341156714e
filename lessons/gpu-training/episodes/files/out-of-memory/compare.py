"""Compares the gradients of pieces.py with those of one batch."""

import copy

import pieces
import torch
from torch import Tensor, nn

torch.manual_seed(0)
device = "cuda" if torch.cuda.is_available() else "cpu"
inputs = torch.randn(32, 20, device=device)
targets = torch.randint(10, (32,), device=device)


def gradients(model: nn.Module) -> Tensor:
    return torch.cat([p.grad.flatten() for p in model.parameters()])


def compare(name: str, middle: nn.Module) -> dict:
    layers = nn.Linear(20, 64), middle, nn.ReLU(), nn.Linear(64, 10)
    whole = nn.Sequential(*layers).to(device)
    split = copy.deepcopy(whole)
    sizes = []
    split.register_forward_hook(lambda *c: sizes.append(len(c[-1])))

    nn.functional.cross_entropy(whole(inputs), targets).backward()
    pieces.backward(split, inputs, targets)

    wanted = gradients(whole)
    error = (gradients(split) - wanted).norm() / wanted.norm()
    print(f"{name}: pieces of {sizes} differ by {error:.5%}")
    size = gradients(split).norm() / wanted.norm()
    return {"error": error.item(), "size": size.item(), "pieces": sizes}


plain = compare("Plain model", nn.Identity())
compare("With batch norm", nn.BatchNorm1d(64))
