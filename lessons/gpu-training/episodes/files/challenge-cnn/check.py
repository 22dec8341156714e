import functools
import sys
from collections.abc import Callable

import torch
from observer import Observer
from torch import nn

seen = Observer()
steps_with_reading = set()


def noting(read: Callable) -> Callable:
    @functools.wraps(read)
    def note_and_read(*args: object, **kwargs: object) -> object:
        if sys._getframe(1).f_globals["__name__"] == "__main__":
            steps_with_reading.add(seen.steps)
        return read(*args, **kwargs)

    return note_and_read


for name in (
    "memory_allocated",
    "memory_reserved",
    "max_memory_allocated",
    "max_memory_reserved",
    "mem_get_info",
    "memory_stats",
    "memory_summary",
):
    setattr(torch.cuda, name, noting(getattr(torch.cuda, name)))


def facts(script: dict) -> dict:
    images = sys.modules["images"]
    training, testing = images.loaded["data"]
    return {
        **seen.facts(),
        "convolutions": sum(isinstance(layer, nn.Conv2d) for layer in seen.layers),
        "epochs": round(seen.samples / len(training), 1),
        "memory_readings": len(steps_with_reading),
        # A count that begins again in each epoch gives a few readings less.
        "reads_memory_often": len(steps_with_reading) >= max(1, 0.8 * (seen.steps // 50)),
        "accuracy": (images.predict(seen.model, testing) == testing.tensors[1]).float().mean().item(),
    }
