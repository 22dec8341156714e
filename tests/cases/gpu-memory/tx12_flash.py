"""The same, fused attention, odd layers checkpointed.

The notebook had eight earlier copies resident, each with its gradients.
"""

import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

D = 512


class Layer(nn.Module):
    def __init__(self, weights, redo_attn, redo_mlp):
        super().__init__()
        self.weights, self.redo = weights, (redo_attn, redo_mlp)
        self.mha = nn.MultiheadAttention(D, 4, batch_first=True)
        self.ff = nn.Sequential(nn.Linear(D, 4 * D), nn.ReLU(), nn.Linear(4 * D, D))
        self.n1, self.n2 = nn.LayerNorm(D), nn.LayerNorm(D)

    def mix(self, h):
        n = self.n1(h)
        return h + self.mha(n, n, n, need_weights=self.weights)[0]

    def feed(self, h):
        return h + self.ff(self.n2(h))

    def forward(self, h):
        for part, redo in zip((self.mix, self.feed), self.redo):
            h = checkpoint(part, h, use_reentrant=False) if redo else part(h)
        return h


def build(attn=True, mlp=True, weights=True, where=range(1, 12)):
    layers = [Layer(weights, attn and i in where, mlp and i in where) for i in range(12)]
    return nn.Sequential(*layers).to("cuda", torch.bfloat16)


def peak(net):
    opt = torch.optim.AdamW(net.parameters())
    torch.cuda.reset_peak_memory_stats()
    for _ in range(2):
        opt.zero_grad()
        out = net(x)
        out.mean().backward()
        opt.step()
    return torch.cuda.max_memory_allocated()


x = torch.randn(1, 4096, D, dtype=torch.bfloat16, device="cuda")
nets = [build(False, False), build(), build(attn=False), build(mlp=False)]
ODD = range(1, 12, 2)
for net in nets:
    peak(net)
for batch in ([{}, {"where": ODD}], [{}, {"weights": False}, {"weights": False, "where": ODD}]):
    x = torch.randn(1, 4096, D, dtype=torch.bfloat16, device="cuda")
    fresh = [build(**options) for options in batch]
    nets += fresh
    peaks = [peak(net) for net in fresh]
    print(peaks)  # published, in MB: 1819, 2803; then 2216, 1691, 1987
print(peaks[-1])
