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

model = nn.Sequential(
    nn.Flatten(),  # from (batch, 3, 32, 32)
    nn.Linear(3 * 32 * 32, 10),
)
optimizer = torch.optim.Adam(model.parameters(), lr=0.002)

for epoch in range(1, 2):
    for batch, (inputs, targets) in enumerate(batches, 1):
        optimizer.zero_grad()
        loss = F.cross_entropy(model(inputs), targets)
        loss.backward()
        optimizer.step()
        if batch % 10 == 0:
            print(f"epoch {epoch} batch {batch} loss {loss.item():.3f}")

images.test(model, testing)
