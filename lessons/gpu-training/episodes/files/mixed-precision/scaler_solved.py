import torch
from torch import nn
from torch.nn import functional as F

torch.manual_seed(0)
inputs = torch.randn(256, 32).cuda()
targets = inputs[:, :10].argmax(1)
layers = [nn.Linear(32, 32) for _ in range(20)]
blocks = [nn.Sequential(layer, nn.ReLU()) for layer in layers]
model = nn.Sequential(*blocks, nn.Linear(32, 10)).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
scaler = torch.amp.GradScaler("cuda")

for step in range(1, 6):
    optimizer.zero_grad()
    with torch.autocast("cuda", dtype=torch.float16):
        outputs = model(inputs)
        loss = F.cross_entropy(outputs, targets)
    scaler.scale(loss).backward()
    scaler.step(optimizer)
    scaler.update()
    print(f"step {step} loss {loss.item():.4f}")

sizes = [layer.weight.grad.abs().max().item() for layer in layers]
for number, size in enumerate(sizes, 1):
    print(f"layer {number}: largest gradient {size:.12f}")
print(f"{sizes.count(0)} of {len(sizes)} layers got no gradient")
print("outputs:", outputs.dtype)
