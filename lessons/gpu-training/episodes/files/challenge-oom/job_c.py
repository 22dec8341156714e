import torch
from job import FULL_BATCH, batches, model, optimizer
from torch.nn.functional import cross_entropy
from torchvision.transforms import Resize

BATCH = FULL_BATCH  # 256 on an L40S
resize = Resize((240, 240), antialias=True)

for images, labels in batches(BATCH):
    images = resize(images)
    optimizer.zero_grad()
    outputs = model(images)
    with torch.autocast("cuda", dtype=torch.bfloat16):
        loss = cross_entropy(outputs, labels)
    loss.backward()
    optimizer.step()
