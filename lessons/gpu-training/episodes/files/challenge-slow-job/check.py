"""Times the job from its first step to its end, counts its work, and tests the model that it trained."""

from __future__ import annotations

import sys
import time
from typing import Any

import torch
from observer import Observer
from torch import Tensor, nn
from torch.nn.modules.module import register_module_forward_hook
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils.data.dataloader import _BaseDataLoaderIter

EPOCHS = 3

observer = Observer()
seen: dict[str, Any] = {"start": None, "workers": 0, "read": 0, "inputs": None}
next_batch = _BaseDataLoaderIter.__next__


def load(batches: Any) -> Any:
    batch = next_batch(batches)
    dataset = batches._dataset
    while hasattr(dataset, "dataset"):  # a Subset, or a wrapper of the student's
        dataset = dataset.dataset
    if isinstance(dataset, sys.modules["job"].TrainingSet):
        seen["read"] += len(batch[0])
        seen["workers"] = batches._num_workers
    return batch


def forwarded(module: nn.Module, inputs: tuple, output: Any) -> None:
    if module is observer.model and isinstance(output, Tensor) and output.requires_grad:
        seen["inputs"] = inputs[0].detach()


def stepped(*_: Any) -> None:
    if seen["start"] is None:  # the first step pays for starting CUDA
        seen["start"] = time.perf_counter()


_BaseDataLoaderIter.__next__ = load
register_module_forward_hook(forwarded)
register_optimizer_step_post_hook(stepped)


def facts(_script: dict) -> dict[str, Any]:
    torch.cuda.synchronize()
    seconds = time.perf_counter() - seen["start"]
    job = sys.modules["job"]
    calls = job.calls.copy()
    weights = observer.weights()
    pictures, labels = job.draw(4096, seed=3)
    faults = {  # "often" is more than once in three steps of the starter
        "loads_in_turn": seen["workers"] < 2,
        "augments_singly": calls["augment"] > observer.samples / 4,
        "logs_often": calls["log"] > observer.samples / 200,
        "saves_often": calls["save_checkpoint"] > observer.samples / 200,
        "reads_again": calls["read_validation_set"] > 1,
    }
    # The stored pictures hold whole numbers, and augmented ones do not.
    is_augmented = bool((seen["inputs"] != seen["inputs"].round()).any())
    is_read = seen["read"] >= observer.samples
    return {
        "seconds": seconds,
        "accuracy": job.accuracy(observer.model.eval(), (pictures.to(weights[0]), labels.to(weights[0].device))),
        "samples": observer.samples,
        "weights": sum(weight.numel() for weight in weights),
        "on_gpu": observer.facts()["on_gpu"],
        "is_augmented": is_augmented,
        "is_read": is_read,
        "keeps_pipeline": is_augmented and is_read,
        "keeps_records": min(calls["log"], calls["save_checkpoint"], calls["accuracy"]) >= EPOCHS,
        "faults_left": sum(faults.values()),
        **faults,
    }
