"""A small model and its data, on a GPU of 256 MiB."""

import torch
from torch import Tensor, nn

torch.manual_seed(0)
total = torch.cuda.get_device_properties(0).total_memory
torch.cuda.set_per_process_memory_fraction(min(1.0, 2**28 / total))

model = nn.Sequential(nn.Linear(8, 1024), nn.ReLU(), nn.Linear(1024, 2))
model.cuda()
reported = []


def loss_of_a_batch() -> Tensor:
    inputs = torch.randn(1024, 8, device="cuda")
    targets = (inputs.sum(dim=1) > 0).long()
    return nn.functional.cross_entropy(model(inputs), targets)


def report(history: list) -> None:
    reported[:] = history
    best = min(history)
    print(f"best of {len(history)} validation losses: {best:.4f}")
