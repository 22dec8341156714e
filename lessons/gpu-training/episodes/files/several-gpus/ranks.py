import os
import socket

import torch
import torch.distributed as dist

local_rank = int(os.environ["LOCAL_RANK"])
torch.cuda.set_device(local_rank)
dist.init_process_group("nccl")
rank = dist.get_rank()

number = torch.tensor(10 * (rank + 1), device="cuda")
before = number.item()
dist.all_reduce(number)

place = f"{socket.gethostname()}, {number.device}"
result = f"had {before}, now has {number.item()}"
print(f"Rank {rank} on {place}: {result}\n", end="")
dist.destroy_process_group()
