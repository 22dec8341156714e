import os

import torch
import torch.distributed as dist
from task import make_data, make_model, mean_loss
from torch.nn.functional import cross_entropy
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, DistributedSampler

BATCH = 64  # samples in one optimizer step

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("nccl")

data = make_data()
sampler = DistributedSampler(data, shuffle=False)
share = BATCH // dist.get_world_size()
loader = DataLoader(data, batch_size=share, sampler=sampler)

network = make_model().to("cuda")
model = DistributedDataParallel(network)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)

for inputs, targets in loader:
    inputs, targets = inputs.to("cuda"), targets.to("cuda")
    loss = cross_entropy(model(inputs), targets)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

if dist.get_rank() == 0:
    print(f"Loss on all the data: {mean_loss(network, data):.4f}")
    torch.save(network.state_dict(), "model.pt")
dist.destroy_process_group()
