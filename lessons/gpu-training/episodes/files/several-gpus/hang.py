import os
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist
from task import make_data, make_model
from torch.nn.functional import cross_entropy

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("nccl", timeout=timedelta(seconds=60))
rank, world_size = dist.get_rank(), dist.get_world_size()

model = make_model().to("cuda").eval()
data = make_data()

# Each rank evaluates its own share of the data.
inputs, targets = data[rank::world_size]
with torch.no_grad():
    outputs = model(inputs.to("cuda"))
    total = cross_entropy(outputs, targets.cuda(), reduction="sum")

if rank == 0:
    dist.all_reduce(total)
    mean = total.item() / len(data)
    print(f"Mean loss: {mean:.4f}")
    Path("result.txt").write_text(str(mean))

dist.destroy_process_group()
