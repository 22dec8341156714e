"""Compares rank 0's training with that of one process, and finds out which ranks save."""

from __future__ import annotations

import atexit
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from observer import Observer
from torch import nn
from torch.nn.utils import parameters_to_vector
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

BATCH = 64
WAIT_SECONDS = 10

observer = Observer()
order: dict[str, Any] = {"shuffle": False}
saved: list[Any] = []
original_iter, original_save = DistributedSampler.__iter__, torch.save


def note_of_rank_1() -> Path | None:
    """Only rank 0 reports, so rank 1 leaves a note in the temporary folder that torchrun has made for it."""
    error_file = Path(os.environ.get("TORCHELASTIC_ERROR_FILE", ""))
    folder = error_file.parent.parent / "1"
    return folder / "saves" if error_file.is_absolute() and folder.is_dir() else None


def leave_note() -> None:
    if os.environ.get("LOCAL_RANK") == "1" and (note := note_of_rank_1()):
        note.write_text(str(len(saved)))


def rank_1_saves() -> bool:
    note = note_of_rank_1()
    for _ in range(20 * WAIT_SECONDS if note else 0):
        if note.exists() and (count := note.read_text()):
            return count != "0"
        time.sleep(0.05)
    return False


def record_order(sampler: DistributedSampler) -> Iterator[int]:
    order.update(shuffle=sampler.shuffle, seed=sampler.seed + sampler.epoch)
    return original_iter(sampler)


def record_save(content: Any, *args: Any, **kwargs: Any) -> None:
    saved.append(content)
    original_save(content, *args, **kwargs)


DistributedSampler.__iter__, torch.save = record_order, record_save
atexit.register(leave_note)


def train_alone(model: nn.Module, data: TensorDataset) -> None:
    """Takes the samples in the order that the script's sampler did."""
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for inputs, targets in DataLoader(data, BATCH, sampler=DistributedSampler(data, 1, 0, **order)):
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(inputs), targets).backward()
        optimizer.step()


def has_prefix(content: Any) -> bool:
    return isinstance(content, dict) and any(
        str(key).startswith("module.") or has_prefix(value) for key, value in content.items()
    )


def facts(_script: dict) -> dict:
    if not observer.steps:
        return {}
    task = sys.modules["task"]
    data, reference = task.make_data(), task.make_model()
    weights = parameters_to_vector(observer.weights()).detach().cpu()
    other_saves = rank_1_saves()
    result = {
        "on_gpu": observer.facts()["on_gpu"],
        "share_of_data": observer.samples / len(data),
        "rank_batch": observer.samples / observer.steps,
        "wrapped": isinstance(observer.model, nn.parallel.DistributedDataParallel),
        "rank_1_saves": other_saves,
        "only_rank_0_saves": bool(saved) and not other_saves,
        "saved_with_prefix": any(map(has_prefix, saved)),
        "loss": task.mean_loss(getattr(observer.model, "module", observer.model), data),
    }
    start = parameters_to_vector(reference.parameters()).detach()
    train_alone(reference, data)
    end = parameters_to_vector(reference.parameters()).detach()
    difference = ((weights - end).norm() / (end - start).norm()).item()
    return {**result, "difference": difference}
