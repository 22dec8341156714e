"""Trains once without a break, and once with, and compares them."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import nn
from torch.nn import functional as F

STEPS, STOP_AFTER = 60, 25


class Job:
    """What a script has when it has just started."""

    def __init__(self) -> None:
        torch.manual_seed(0)
        self.inputs = torch.randn(16, 32, 16)  # 16 batches of 32
        self.model = nn.Sequential(
            nn.Linear(16, 64),
            nn.Tanh(),
            nn.Dropout(0.2),
            nn.Linear(64, 4),
        ).cuda()
        weights = self.model.parameters()
        self.optimizer = torch.optim.Adam(weights, lr=0.01)
        self.scaler = new_scaler()
        self.step = 0

    def train_one_step(self) -> float:
        clean = self.inputs[self.step % len(self.inputs)]
        noisy = clean + 0.3 * torch.randn_like(clean)  # on the CPU
        targets = clean[:, :4].argmax(1).cuda()
        self.optimizer.zero_grad()
        with torch.autocast("cuda", dtype=torch.float16):
            loss = F.cross_entropy(self.model(noisy.cuda()), targets)
        self.scaler.scale(loss).backward()
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.step += 1
        print(f"step {self.step} loss {loss.item():.4f}")
        return loss.item()

    def train_until(self, step: int) -> list[float]:
        return [self.train_one_step() for _ in range(self.step, step)]


def new_scaler() -> "torch.amp.GradScaler":
    # It starts too high, so that it has a scale to find and remember.
    amp = torch.amp if torch.__version__ >= "2.3" else torch.cuda.amp
    return amp.GradScaler(init_scale=2.0**22)


def state_of(job: Job) -> dict:
    return {
        "scaler": job.scaler.state_dict(),
        "cpu_random": torch.get_rng_state().tolist(),
        "gpu_random": torch.cuda.get_rng_state().tolist(),
        "step": job.step,
    }


Action = Callable[[Job, Path], None]
outcome = {}


def compare(save: Action, load: Action) -> None:
    print("Without a break")
    unbroken = Job().train_until(STEPS)

    with TemporaryDirectory() as folder:
        path = Path(folder) / "checkpoint.pt"
        print("The first job")
        first = Job()
        first.train_until(STOP_AFTER)
        save(first, path)
        saved = state_of(first)
        second = Job()
        load(second, path)
        for name, loaded in state_of(second).items():
            outcome[f"kept_{name}"] = loaded == saved[name]

    print(f"The second job begins at step {second.step + 1}")
    left = STEPS - STOP_AFTER
    resumed = second.train_until(second.step + left)
    pairs = enumerate(resumed, STOP_AFTER)
    gap = max(abs(loss - unbroken[step]) for step, loss in pairs)
    print(f"The curves differ by up to {gap:.4f}")
    outcome["gap"] = gap
