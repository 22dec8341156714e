from torch import Tensor, nn


class LoRALinear(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        # 1. Make two parameters, on base.weight.device:
        #    A, of shape (rank, base.in_features)
        #    B, of shape (base.out_features, rank)

    def forward(self, x: Tensor) -> Tensor:
        # 2. Add the result of x through A and then B.
        return self.base(x)


def add_lora(model: nn.Module, rank: int) -> None:
    # 3. Freeze the weights that the model already has.
    for block in model.blocks:
        for name in ("qkv", "out", "up", "down"):
            layer = getattr(block, name)
            setattr(block, name, LoRALinear(layer, rank))
