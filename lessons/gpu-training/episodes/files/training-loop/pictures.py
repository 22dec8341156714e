"""Made-up colour images of ten classes, and a test."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

torch.manual_seed(0)
PATTERNS = torch.randn(10, 3, 32, 32)


def batches(count: int, size: int = 64) -> Iterator[list[Tensor]]:
    """On the CPU, as a DataLoader's are."""
    for _ in range(count):
        targets = torch.randint(10, (size,))
        noise = torch.randn(size, 3, 32, 32)
        yield [0.08 * PATTERNS[targets] + noise, targets]


@torch.no_grad()
def accuracy(model: nn.Module) -> float:
    inputs, targets = next(batches(1, size=1000))
    device = next(model.parameters()).device
    guesses = model(inputs.to(device)).argmax(dim=1).cpu()
    return (guesses == targets).float().mean().item()


def test(model: nn.Module) -> None:
    print(f"test accuracy {accuracy(model):.1%}")


def watch(model: nn.Module) -> None:
    """Says so, once, if a backward pass finds old gradients."""
    weight = next(model.parameters())

    def check(_gradient: Tensor) -> None:
        if weight.grad is not None and weight.grad.any():
            print("The last step's gradients are still here.")
            hook.remove()

    hook = weight.register_hook(check)
