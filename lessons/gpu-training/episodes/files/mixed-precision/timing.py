import argparse
import time

import torch
from torch import nn
from torch.nn import functional as F

parser = argparse.ArgumentParser()
parser.add_argument("--width", type=int, default=4096)
parser.add_argument("--steps", type=int, default=150)
args = parser.parse_args()

width = args.width
inputs, targets = torch.randn(2, 512, width).cuda()
model = nn.Sequential(
    nn.Linear(width, width),
    nn.ReLU(),
    nn.Linear(width, width),
    nn.ReLU(),
    nn.Linear(width, width),
).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.001)
# Before PyTorch 2.3, the scaler was in torch.cuda.amp.
amp = torch.amp if torch.__version__ >= "2.3" else torch.cuda.amp


def train(dtype: torch.dtype, steps: int) -> None:
    mixed = dtype != torch.float32
    scaler = amp.GradScaler(enabled=dtype == torch.float16)
    for _ in range(steps):
        optimizer.zero_grad()
        with torch.autocast("cuda", dtype, enabled=mixed):
            loss = F.mse_loss(model(inputs), targets)
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()


print(f"{torch.cuda.get_device_name()}, width {width}")
dtypes = {"fp32": torch.float32, "fp16": torch.float16}
if torch.cuda.get_device_capability() >= (8, 0):
    dtypes["bf16"] = torch.bfloat16

times = {}
for name, dtype in dtypes.items():
    train(dtype, 5)  # warm up
    torch.cuda.synchronize()
    start = time.perf_counter()
    train(dtype, args.steps)
    torch.cuda.synchronize()
    times[name] = time.perf_counter() - start
    print(f"{name}: {args.steps} steps in {times[name]:.3f} s")

if (width, args.steps) == (4096, 150):
    rows = {
        "Yours": (times["fp32"], times["fp16"]),
        "Published: A30": (4.444, 0.858),
        "Published: RTX 2070 Super": (6.835, 4.747),
    }
    print(f"\n{'Seconds':26}{'fp32':>7}{'fp16':>7}{'gain':>6}")
    for row, (full, mixed) in rows.items():
        print(f"{row:26}{full:7.3f}{mixed:7.3f}{full / mixed:6.1f}")
