from pathlib import Path

import torch
from two_jobs import Job, compare


def save(job: Job, path: Path) -> None:
    state = {
        "model": job.model.state_dict(),
        "optimizer": job.optimizer.state_dict(),
        "scaler": job.scaler.state_dict(),
        "step": job.step,
        "rng": torch.get_rng_state(),
        "cuda_rng": torch.cuda.get_rng_state(),
    }
    torch.save(state, path)


def load(job: Job, path: Path) -> None:
    state = torch.load(path, map_location="cpu")
    job.model.load_state_dict(state["model"])
    job.optimizer.load_state_dict(state["optimizer"])
    job.scaler.load_state_dict(state["scaler"])
    job.step = state["step"]
    torch.set_rng_state(state["rng"])
    torch.cuda.set_rng_state(state["cuda_rng"])


compare(save, load)
