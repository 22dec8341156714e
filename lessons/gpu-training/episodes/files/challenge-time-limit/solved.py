import os
import signal
import threading

import rehearsal
import torch
from torch import nn
from torch.nn import functional as F
from torch.optim.lr_scheduler import StepLR

STEPS = 300
CHECKPOINT = rehearsal.FOLDER / "latest.pt"

warned = threading.Event()
signal.signal(signal.SIGUSR1, lambda *_: warned.set())

torch.manual_seed(0)
model = nn.Sequential(
    nn.Linear(4, 64),
    nn.Tanh(),
    nn.Linear(64, 1),
).cuda()
optimizer = torch.optim.Adam(model.parameters(), lr=0.03)
scheduler = StepLR(optimizer, step_size=75, gamma=0.7)


def train_one_step(step: int) -> None:
    inputs = (4 * torch.rand(64, 4) - 2).cuda()  # drawn on the CPU
    targets = (2 * inputs).sin().sum(1, keepdim=True)
    optimizer.zero_grad()
    loss = F.mse_loss(model(inputs), targets)
    loss.backward()
    optimizer.step()
    scheduler.step()
    print(f"step {step} loss {loss.item():.5f}")
    rehearsal.tick()


def save(step: int) -> None:
    state = {
        "step": step,
        "model": model.state_dict(),
        "optimizer": optimizer.state_dict(),
        "scheduler": scheduler.state_dict(),
        "rng": torch.get_rng_state(),
    }
    unfinished = CHECKPOINT.with_suffix(".tmp")
    with unfinished.open("wb") as file:
        torch.save(state, file)
        file.flush()
        os.fsync(file.fileno())
    unfinished.replace(CHECKPOINT)


def resume() -> int:
    if not CHECKPOINT.exists():
        return 0
    state = torch.load(CHECKPOINT, map_location="cpu")
    model.load_state_dict(state["model"])
    optimizer.load_state_dict(state["optimizer"])
    scheduler.load_state_dict(state["scheduler"])
    torch.set_rng_state(state["rng"])
    print(f"Resuming after step {state['step']}")
    return state["step"]


for step in range(resume() + 1, STEPS + 1):
    train_one_step(step)
    stopping = warned.is_set()
    if stopping or step % 100 == 0:
        save(step)
    if stopping:
        break
