import os

import torch
import torch.distributed as dist
from large import LargeModel, width
from torch.nn.parallel import DistributedDataParallel

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("nccl")

model = LargeModel()
count = sum(weight.numel() for weight in model.parameters())
if dist.get_rank() == 0:
    print(f"{count / 1e9:.1f} billion parameters")

model = DistributedDataParallel(model)
optimizer = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)

for _ in range(3):
    inputs = torch.randn(256, width(), device="cuda")
    loss = model(inputs).square().mean()
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()

dist.destroy_process_group()
