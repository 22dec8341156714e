"""A model that is a little too large to train on one GPU."""

import torch
from torch import Tensor, nn

BLOCKS = 12


def width() -> int:
    """At 16 bytes each, the parameters need 115% of this GPU."""
    memory = torch.cuda.get_device_properties(0).total_memory
    parameters = 1.15 * memory / 16
    return 128 * round((parameters / BLOCKS / 8) ** 0.5 / 128)


class Block(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.up = nn.Linear(size, 4 * size, bias=False)
        self.down = nn.Linear(4 * size, size, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.down(self.up(x).relu())


class LargeModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        with torch.device("cuda"):  # it takes no RAM
            blocks = [Block(width()) for _ in range(BLOCKS)]
        self.blocks = nn.ModuleList(blocks)

    def forward(self, x: Tensor) -> Tensor:
        for block in self.blocks:
            x = block(x)
        return x
