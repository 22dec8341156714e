import pictures
import torch
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"
model = nn.Sequential(
    nn.Flatten(),
    nn.Linear(3 * 32 * 32, 128),
    nn.ReLU(),
    nn.Linear(128, 10),
)
model.to(device)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)

for inputs, targets in pictures.batches(100):
    inputs = inputs.to(device)
    targets = targets.to(device)
    optimizer.zero_grad()
    loss = nn.functional.cross_entropy(model(inputs), targets)
    loss.backward()
    optimizer.step()
    print(f"loss {loss.item():.4f}")

pictures.test(model)
