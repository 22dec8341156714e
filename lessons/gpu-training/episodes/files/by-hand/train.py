import os

import torch
from torch import nn

model = nn.Linear(8, 1).to("cuda")
optimizer = torch.optim.SGD(model.parameters(), lr=0.02)

for step in range(1, 101):
    inputs = torch.randn(64, 8, device="cuda")
    targets = inputs.sum(dim=1, keepdim=True)
    loss = nn.functional.mse_loss(model(inputs), targets)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if step % 10 == 0:
        print(f"step {step} loss {loss.item():.4f}")

job = os.environ.get("SLURM_JOB_ID")
torch.save({"model": model.state_dict(), "job": job}, "model.pt")
print("Saved model.pt")
