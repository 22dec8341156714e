"""Twenty Linear(200, 200) + ReLU layers, batch 64, single-tensor Adam."""

import torch
from torch import nn

net = nn.Sequential(*[m for _ in range(20) for m in (nn.Linear(200, 200), nn.ReLU())]).cuda()
opt = torch.optim.Adam(net.parameters(), lr=0.01, foreach=False, fused=False)
torch.cuda.reset_peak_memory_stats()
x = torch.randn(64, 200, device="cuda")
y = torch.zeros(64, dtype=torch.long, device="cuda")
for _ in range(5):
    opt.zero_grad()
    out = net(x)
    loss = nn.functional.cross_entropy(out, y)
    loss.backward()
    opt.step()
print(torch.cuda.max_memory_allocated())
