import argparse

import images
import torch
from torch import nn
from torch.nn import functional as F
from torch.utils.data import DataLoader

parser = argparse.ArgumentParser()
parser.add_argument("--samples", type=int, default=1600)
args = parser.parse_args()

torch.manual_seed(0)
training, testing = images.load(args.samples)
batches = DataLoader(training, batch_size=32, shuffle=True)

device = "cuda" if torch.cuda.is_available() else "cpu"
model = nn.Sequential(
    nn.Conv2d(3, 16, 3, padding=1),
    nn.ReLU(),
    nn.MaxPool2d(2),  # (batch, 16, 16, 16)
    nn.Conv2d(16, 32, 3, padding=1),
    nn.ReLU(),
    nn.MaxPool2d(2),  # (batch, 32, 8, 8)
    nn.Flatten(),
    nn.Linear(32 * 8 * 8, 10),
).to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=0.002)

for epoch in range(1, 6):
    for batch, (inputs, targets) in enumerate(batches, 1):
        inputs, targets = inputs.to(device), targets.to(device)
        optimizer.zero_grad()
        loss = F.cross_entropy(model(inputs), targets)
        loss.backward()
        optimizer.step()
        if batch % 10 == 0:
            print(f"epoch {epoch} batch {batch} loss {loss.item():.3f}")
        if batch % 50 == 0:
            now = torch.cuda.memory_allocated() / 2**20
            peak = torch.cuda.max_memory_allocated() / 2**20
            print(f"GPU memory {now:.1f} MiB, peak {peak:.1f} MiB")

images.test(model, testing)
