"""ResNet-50, batch 32, fp32, forward and backward, no optimizer."""

import torch
import torchvision

net = torchvision.models.resnet50().cuda()
x = torch.randn(32, 3, 224, 224, device="cuda")
y = torch.randint(1000, (32,), device="cuda")
for step in range(4):
    if step == 2:
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
    out = net(x)
    loss = torch.nn.functional.cross_entropy(out, y)
    loss.backward()
    net.zero_grad()
print(torch.cuda.max_memory_allocated())
