import torch
from torch import nn
from torch.nn import functional as F

torch.manual_seed(0)
inputs = torch.randn(256, 32).cuda()
targets = inputs[:, :10].argmax(1)
backbone = nn.Sequential(nn.Linear(32, 128), nn.ReLU()).cuda()
head = nn.Linear(128, 10).cuda()
weights = [*backbone.parameters(), *head.parameters()]
optimizer = torch.optim.Adam(weights, lr=0.01)

for step in range(1, 31):
    optimizer.zero_grad()
    with torch.autocast("cuda", dtype=torch.bfloat16):
        features = backbone(inputs)
        outputs = head(features)
        loss = F.cross_entropy(outputs, targets)
    loss.backward()
    optimizer.step()
    print(f"step {step} loss {loss.item():.4f}")

print("outputs:", outputs.dtype)
print("weights:", head.weight.dtype)
print("gradients:", head.weight.grad.dtype)
