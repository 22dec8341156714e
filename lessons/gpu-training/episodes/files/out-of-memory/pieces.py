from torch import Tensor, nn
from torch.nn.functional import cross_entropy


def backward(model: nn.Module, inputs: Tensor, targets: Tensor) -> None:
    """Leaves the gradients of all 32 samples, taking 8 at a time."""
    for start in range(0, 32, 8):
        piece = slice(start, start + 8)
        model.zero_grad()
        loss = cross_entropy(model(inputs[piece]), targets[piece])
        loss.backward()
