import torch
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"
print("training on", device)

model = nn.Linear(8, 1).to(device)
optimizer = torch.optim.SGD(model.parameters(), lr=0.02)

for step in range(1, 101):
    inputs = torch.randn(64, 8, device=device)
    targets = inputs.sum(dim=1, keepdim=True)
    loss = nn.functional.mse_loss(model(inputs), targets)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if step % 10 == 0:
        print(f"step {step} loss {loss.item():.4f}")
