import torch
from torch import nn

model = nn.Linear(8, 1).to("cuda")
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
scaler = torch.amp.GradScaler("cuda")

for _ in range(50):
    inputs = torch.randn(64, 8, device="cuda")
    targets = inputs.sum(dim=1, keepdim=True)
    with torch.autocast("cuda", dtype=torch.float16):
        loss = nn.functional.mse_loss(model(inputs), targets)
    optimizer.zero_grad()
    scaler.scale(loss).backward()
    scaler.step(optimizer)
    scaler.update()

print(f"loss {loss.item():.4f}, scale {scaler.get_scale():.0f}")
