import torch

first = torch.ones(3, device="cuda")
second = torch.ones(3)
print((first + second).sum())
