import torch
from job import batches, model, optimizer
from torch.nn.functional import cross_entropy

PIECE = 64

for images, labels in batches(256):
    optimizer.zero_grad()
    for start in range(0, 256, PIECE):
        piece = slice(start, start + PIECE)
        with torch.autocast("cuda", dtype=torch.bfloat16):
            loss = cross_entropy(model(images[piece]), labels[piece])
        (loss * PIECE / 256).backward()
    optimizer.step()
