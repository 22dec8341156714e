import torch
from torch import Tensor, nn


class LoRALinear(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        inputs, outputs = base.in_features, base.out_features
        device = base.weight.device
        a = torch.randn(rank, inputs, device=device) / inputs**0.5
        b = torch.zeros(outputs, rank, device=device)
        self.a = nn.Parameter(a)
        self.b = nn.Parameter(b)

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x) + x @ self.a.T @ self.b.T


def add_lora(model: nn.Module, rank: int) -> None:
    model.requires_grad_(False)
    for block in model.blocks:
        for name in ("qkv", "out", "up", "down"):
            layer = getattr(block, name)
            setattr(block, name, LoRALinear(layer, rank))
