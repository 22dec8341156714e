"""Records how the job feeds its GPU. None of these facts depends on the speed of the GPU."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import Any

import torch
from observer import Observer
from torch import Tensor
from torch.utils.data.dataloader import _BaseDataLoaderIter

observer = Observer()
seen = {"workers": 0, "pinned": False, "loaded": 0, "batch_size": 0, "progress_updates": 0}
steps_that_read: set[int] = set()  # a value from the GPU
steps_that_block: set[int] = set()  # on a copy to the GPU


def watch(owner: Any, name: str, after: Callable[..., None]) -> None:
    original = getattr(owner, name)

    def watched(*args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        after(result, *args, **kwargs)
        return result

    setattr(owner, name, watched)


def loaded(batch: Any, batches: Any) -> None:
    if not seen["loaded"]:
        watch(sys.modules["job"], "work_until", progress_updated)
    seen["workers"] = batches._num_workers
    seen["pinned"] = batch[0].is_pinned()
    seen["batch_size"] = max(seen["batch_size"], len(batch[0]))
    seen["loaded"] += len(batch[0])


def progress_updated(*_: Any) -> None:
    seen["progress_updates"] += 1


def read(_result: Any, tensor: Tensor, *_args: Any, **_kwargs: Any) -> None:
    if tensor.is_cuda:
        steps_that_read.add(observer.steps)


def copied(result: Tensor, source: Tensor, *args: Any, **kwargs: Any) -> None:
    is_blocking = not (kwargs.get("non_blocking") or any(argument is True for argument in args))
    if is_blocking and result.is_cuda != source.is_cuda:
        (steps_that_block if result.is_cuda else steps_that_read).add(observer.steps)


watch(_BaseDataLoaderIter, "__next__", loaded)
watch(torch.cuda, "synchronize", lambda *_args, **_kwargs: steps_that_read.add(observer.steps))
for method in ("item", "tolist", "cpu", "__float__", "__int__", "__bool__", "__repr__"):
    watch(Tensor, method, read)
for method in ("to", "cuda"):
    watch(Tensor, method, copied)


def facts(_script: dict) -> dict[str, Any]:
    job = sys.modules["job"]
    steps = max(1, observer.steps)
    weights = sum(weight.numel() for weight in observer.weights())
    cpus = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE")
    return {
        "same_work": observer.facts()["on_gpu"]
        and min(observer.samples, seen["loaded"]) >= 0.95 * job.SAMPLES
        and weights == sum(weight.numel() for weight in job.make_model().parameters())
        and seen["progress_updates"] >= steps,
        "workers": seen["workers"],
        "cpus": int(cpus) if cpus else None,
        "tasks": int(os.environ.get("SLURM_NTASKS", "1")),
        "batch_size": seen["batch_size"],
        "pinned": seen["pinned"],
        "reading_share": len(steps_that_read) / steps,
        "blocking_share": len(steps_that_block) / steps,
        "all_losses": len(job.reported) >= steps,
    }
