"""amp_recipe MLP, default precision."""

import gc
import torch
from torch import nn

WIDTH, BATCH, BATCHES = 4096, 512, 50


def build():
    net = nn.Sequential(
        nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH)
    ).cuda()
    return net, torch.optim.SGD(net.parameters(), lr=1e-3, foreach=False)  # torch 1.11 had no foreach default


xs = [torch.randn(BATCH, WIDTH, device="cuda") for _ in range(BATCHES)]
ys = [torch.randn(BATCH, WIDTH, device="cuda") for _ in range(BATCHES)]
net, opt = build()
torch.cuda.reset_peak_memory_stats()
for x, y in zip(xs[:3], ys):
    out = net(x)
    loss = nn.functional.mse_loss(out, y)
    loss.backward()
    opt.step()
    opt.zero_grad(set_to_none=False)  # the default in torch 1.11
print(torch.cuda.max_memory_allocated())
