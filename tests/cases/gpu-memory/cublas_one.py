"""What stays allocated after a 1x1 linear layer has been run and dropped."""

import torch

torch.nn.Linear(1, 1, device="cuda")(torch.randn(1, 1, device="cuda"))
print(torch.cuda.memory_allocated())
