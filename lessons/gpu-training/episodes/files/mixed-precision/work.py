"""The full-size wide-mlp, and the GPU's own record of its time."""

import torch
from torch import nn
from torch.nn import functional as F

with torch.device("cuda"):
    inputs, targets = torch.randn(2, 512, 4096)
    first, second, third = (nn.Linear(4096, 4096) for _ in range(3))
model = nn.Sequential(first, nn.ReLU(), second, nn.ReLU(), third)
optimizer = torch.optim.SGD(model.parameters(), lr=0.001)
began = torch.cuda.Event(enable_timing=True)
ended = torch.cuda.Event(enable_timing=True)
calls = []
result = {}


def train(steps: int) -> None:
    calls.append(steps)
    began.record()
    for _ in range(steps):
        optimizer.zero_grad()
        F.mse_loss(model(inputs), targets).backward()
        optimizer.step()
    ended.record()


def report(seconds: float) -> None:
    """Compares your time with the GPU's, for the last `train`."""
    had_finished = ended.query()
    ended.synchronize()
    true = began.elapsed_time(ended) / 1000
    print(f"Your clock says {seconds * 1000:.1f} ms.")
    print(f"The GPU worked for {true * 1000:.1f} ms.")
    result.update(seconds=seconds, true=true, waited=had_finished)
