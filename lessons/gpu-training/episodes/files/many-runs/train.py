"""Trains a small network on made-up data, and tests it."""

import argparse

import torch
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float, required=True)
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

# Every run has the same data.
torch.manual_seed(1234)
inputs = torch.randn(6000, 16)
targets = (inputs @ torch.randn(16, 4)).abs().argmax(dim=1)
inputs, targets = inputs.to("cuda"), targets.to("cuda")

# The seed decides the first weights, and the samples of each batch.
torch.manual_seed(options.seed)
model = nn.Sequential(nn.Linear(16, 32), nn.ReLU(), nn.Linear(32, 4))
model.to("cuda")
optimizer = torch.optim.Adam(model.parameters(), lr=options.lr)
criterion = nn.CrossEntropyLoss()

for step in range(1, 101):
    batch = torch.randint(4000, (64,)).to("cuda")
    loss = criterion(model(inputs[batch]), targets[batch])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if step % 10 == 0:
        print(f"step {step} loss {loss.item():.5f}")

# The last 2,000 samples were not used for training.
with torch.no_grad():
    is_right = model(inputs[4000:]).argmax(dim=1) == targets[4000:]
accuracy = is_right.float().mean().item()
name = f"rate {options.lr:g}, seed {options.seed}"
print(f"{name}: test accuracy {accuracy:.1%}")
