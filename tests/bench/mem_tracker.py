"""PyTorch's own way to size ResNet-152 at batch 256 without a GPU: two steps, as the dry run takes."""

import torch
import torchvision
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.distributed._tools.mem_tracker import MemTracker

with FakeTensorMode():
    model = torchvision.models.resnet152()
    optimizer = torch.optim.Adam(model.parameters(), foreach=True)
    inputs, targets = torch.randn(256, 3, 224, 224), torch.randint(1000, (256,))
    tracker = MemTracker()
    tracker.track_external(model, optimizer, inputs)
    with tracker:
        for _ in range(2):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(inputs), targets).backward()
            optimizer.step()
            tracker.reset_mod_stats()
print(tracker.get_tracker_snapshot("peak"))
