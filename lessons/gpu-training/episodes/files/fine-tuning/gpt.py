"""A GPT: it predicts each next token from the tokens before it."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional


@dataclass
class Size:
    blocks: int
    width: int
    vocabulary: int  # how many different tokens there are
    length: int  # tokens in one sequence


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm1 = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)
        self.norm2 = nn.LayerNorm(width)
        self.up = nn.Linear(width, 4 * width, bias=False)
        self.down = nn.Linear(4 * width, width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        heads = self.qkv(self.norm1(x)).unflatten(2, (3, -1, 64))
        mixed = functional.scaled_dot_product_attention(
            *heads.permute(2, 0, 3, 1, 4),
            is_causal=True,
        )
        x = x + self.out(mixed.transpose(1, 2).flatten(2))
        return x + self.down(functional.gelu(self.up(self.norm2(x))))


class GPT(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.tokens = nn.Embedding(size.vocabulary, size.width)
        self.positions = nn.Embedding(size.length, size.width)
        blocks = [Block(size.width) for _ in range(size.blocks)]
        self.blocks = nn.ModuleList(blocks)
        self.norm = nn.LayerNorm(size.width)
        self.head = nn.Linear(size.width, size.vocabulary, bias=False)

    def embed(self, tokens: Tensor) -> Tensor:
        positions = self.positions.weight[: tokens.shape[1]]
        return self.tokens(tokens) + positions

    def predict(self, x: Tensor) -> Tensor:
        return self.head(self.norm(x))

    def forward(self, tokens: Tensor) -> Tensor:
        x = self.embed(tokens)
        for block in self.blocks:
            x = block(x)
        return self.predict(x)


def make_gpt(size: Size, dtype: torch.dtype = torch.float32) -> GPT:
    """Makes random weights directly on the GPU, so it needs no RAM."""
    usual = torch.get_default_dtype()
    torch.set_default_dtype(dtype)
    with torch.device("cuda"):
        model = GPT(size)
    torch.set_default_dtype(usual)
    return model


def next_token_loss(scores: Tensor, tokens: Tensor) -> Tensor:
    return functional.cross_entropy(
        scores[:, :-1].flatten(0, 1),
        tokens[:, 1:].flatten(),
    )
