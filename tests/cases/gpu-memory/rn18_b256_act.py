"""resnet18, batch 256, fp32: peak above the resting level (weights and gradients excluded)."""

import torch
import torchvision

net = torchvision.models.resnet18().cuda()


def step():
    x = torch.rand(256, 3, 224, 224, device="cuda", requires_grad=True)
    net(x).sum().backward()


step()
torch.cuda.reset_peak_memory_stats()
resting = torch.cuda.memory_allocated()
step()
step()
print(torch.cuda.max_memory_allocated() - resting)
