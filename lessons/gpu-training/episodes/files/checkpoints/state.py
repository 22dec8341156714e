from pathlib import Path

import torch
from two_jobs import Job, compare


def save(job: Job, path: Path) -> None:
    # A job has a model, an optimizer, a scaler and a step.
    state = {
        "model": job.model.state_dict(),
        "optimizer": job.optimizer.state_dict(),
    }
    torch.save(state, path)


def load(job: Job, path: Path) -> None:
    state = torch.load(path, map_location="cpu")
    job.model.load_state_dict(state["model"])
    job.optimizer.load_state_dict(state["optimizer"])


compare(save, load)
