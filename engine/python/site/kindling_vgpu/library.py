"""The C functions of engine/vgpu/python_bridge.cpp."""

from __future__ import annotations

import ctypes
import json
import os
from pathlib import Path
from typing import Any


class Library:
    def __init__(self, library: str, settings_file: Path) -> None:
        self.settings: dict[str, Any] = json.loads(settings_file.read_text(encoding="utf-8"))
        self.settings.update(json.loads(os.environ.get("KINDLING_VIRTUAL_GPU_OPTIONS", "{}")))
        self.card: dict[str, Any] = self.settings["card"]
        self._c = ctypes.CDLL(library, mode=ctypes.RTLD_GLOBAL)
        self._c.kindling_vgpu_start.restype = ctypes.c_char_p
        self._c.kindling_vgpu_counters.restype = ctypes.c_char_p

    def start(self) -> None:
        problem = self._c.kindling_vgpu_start(json.dumps(self.settings).encode())
        if problem:
            raise RuntimeError(f"The virtual GPU did not start: {problem.decode()}")

    def counters(self) -> dict[str, Any]:
        counters: dict[str, Any] = json.loads(self._c.kindling_vgpu_counters())
        return counters

    def default_generator(self) -> object:
        import torch

        self._c.kindling_vgpu_lend_default_generator()
        return torch.Generator("cuda")

    def reset_peaks(self) -> None:
        self._c.kindling_vgpu_reset_peaks()

    def empty_cache(self) -> None:
        self._c.kindling_vgpu_empty_cache()

    def cap_memory(self, size: int) -> None:
        self._c.kindling_vgpu_cap_memory(ctypes.c_int64(size))
