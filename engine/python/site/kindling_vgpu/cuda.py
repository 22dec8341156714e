"""torch.cuda for the virtual GPU.

A CPU build of PyTorch has all of torch.cuda's Python, and lacks only the C functions beneath it. Supplying those
leaves PyTorch's own argument checks, warnings and wording in place.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any, Callable

import torch

from .library import Library


@dataclass(frozen=True)
class DeviceProperties:
    name: str
    major: int
    minor: int
    total_memory: int
    multi_processor_count: int
    warp_size: int = 32
    is_integrated: int = 0
    is_multi_gpu_board: int = 0


def _select(index: int) -> int:
    if index > 0:
        raise RuntimeError("CUDA error: invalid device ordinal")
    return 0


def _nothing(*_arguments: object) -> None:
    return None


def _memory_stats(gpu: Library) -> dict[str, Any]:
    counters = gpu.counters()

    def statistic(name: str) -> dict[str, dict[str, int]]:
        return {"all": {"current": counters[name], "peak": counters[f"peak_{name}"]}}

    return {
        "allocated_bytes": statistic("allocated"),
        "active_bytes": statistic("allocated"),
        "reserved_bytes": statistic("reserved"),
    }


def _missing_functions(gpu: Library) -> dict[str, Callable[..., object]]:
    return {
        "_cuda_init": _nothing,
        "_cuda_getDeviceCount": lambda: 1,
        "_cuda_getDevice": lambda: 0,
        "_cuda_setDevice": _select,
        "_cuda_getCurrentRawStream": lambda _device: 0,
        "_cuda_synchronize": _nothing,
        "_cuda_ipc_collect": _nothing,
        "_cuda_getAllocatorBackend": lambda: "native",
        "_cuda_memoryStats": lambda _device: _memory_stats(gpu),
        "_cuda_resetPeakMemoryStats": lambda _device: gpu.reset_peaks(),
        "_cuda_resetAccumulatedMemoryStats": _nothing,
        "_cuda_emptyCache": gpu.empty_cache,
        "_cuda_setMemoryFraction": lambda share, _device: gpu.cap_memory(round(share * gpu.card["memory_bytes"])),
    }


def _replacements(gpu: Library) -> dict[str, object]:
    card = gpu.card
    major, minor = divmod(card["capability"], 10)
    properties = DeviceProperties(card["name"], major, minor, card["memory_bytes"], card["multiprocessors"])
    return {
        "_initialized": True,
        "_exchange_device": _select,
        "_maybe_exchange_device": _select,
        "_get_device_properties": lambda _device: properties,
        "default_generators": (gpu.default_generator(),),
        "mem_get_info": lambda device=None: (gpu.counters()["free"], card["memory_bytes"]),
        "virtual_gpu": gpu,  # for the probe
    }


def _new_storage(cls: type, *args: Any, **kwargs: Any) -> object:
    """A CPU build refuses UntypedStorage(size, device="cuda"), which torch.load and deepcopy ask for."""
    device = kwargs.get("device")
    if device is None or torch.device(device).type != "cuda":
        return torch._C.StorageBase.__new__(cls, *args, **kwargs)
    size = args[0] if args else 0
    make = torch.empty if isinstance(size, int) else torch.tensor
    return make(size, dtype=torch.uint8, device=device).untyped_storage()


def install(gpu: Library) -> None:
    torch.UntypedStorage.__new__ = staticmethod(_new_storage)  # type: ignore[method-assign, assignment]
    for name, function in _missing_functions(gpu).items():
        setattr(torch._C, name, function)
    for name, value in _replacements(gpu).items():
        setattr(torch.cuda, name, value)
    os.environ.pop("PYTORCH_NVML_BASED_CUDA_CHECK", None)
