import torch
from job import batches, model, optimizer
from torch.nn.functional import cross_entropy

for images, labels in batches(256):
    optimizer.zero_grad()
    with torch.autocast("cuda", dtype=torch.bfloat16):
        loss = cross_entropy(model(images), labels)
    loss.backward()
    optimizer.step()
