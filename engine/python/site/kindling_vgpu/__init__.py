"""Gives Python's PyTorch the virtual GPU. Nothing is loaded until the program imports torch.

KINDLING_VIRTUAL_GPU names a JSON file of settings (vgpu::Settings), and KINDLING_VIRTUAL_GPU_LIBRARY the library.
KINDLING_VIRTUAL_GPU_OPTIONS may hold JSON that overrides some of the settings.
"""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType


class _TorchImportHook:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "torch":
            return None
        sys.meta_path.remove(self)
        try:
            spec = importlib.util.find_spec(name)
        finally:
            sys.meta_path.insert(0, self)  # a program may look for torch without importing it
        if spec is None or spec.loader is None:
            return spec
        import_torch = spec.loader.exec_module

        def import_with_gpu(torch: ModuleType) -> None:
            if _hidden_by_user():
                import_torch(torch)
                return
            from .library import Library

            # Torch looks for CUDA once, as it is imported, so the library must be there first.
            gpu = Library(os.environ["KINDLING_VIRTUAL_GPU_LIBRARY"], Path(os.environ["KINDLING_VIRTUAL_GPU"]))
            import_torch(torch)
            from . import cuda

            gpu.start()
            cuda.install(gpu)

        spec.loader.exec_module = import_with_gpu  # type: ignore[method-assign, assignment]
        return spec


def _hidden_by_user() -> bool:
    return os.environ.get("CUDA_VISIBLE_DEVICES", "0").strip() in ("", "-1")


def install_when_torch_is_imported() -> None:
    sys.meta_path.insert(0, _TorchImportHook())
