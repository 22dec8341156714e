"""A 2x2 matrix product, forward and backward."""

import torch

m = torch.randn(2, 2, device="cuda", requires_grad=True)
square = m @ m
seed = torch.randn(2, 2, device="cuda")
square.backward(seed)
print(torch.cuda.memory_allocated())
