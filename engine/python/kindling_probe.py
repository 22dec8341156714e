"""Runs a PyTorch script unmodified, and reports on it as Kindling's events.

    python kindling_probe.py EVENTS.jsonl SCRIPT.py [ARGUMENT...]

It is one file, because it is sent to clusters, and it needs only the script's own PyTorch (2.0 or later). A fault of
its own ends the reporting and never the script.

SPDX-License-Identifier: MIT
"""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import json
import math
import os
import re
import runpy
import sys
import time
import traceback
import weakref
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any, Callable, TextIO

NUMBER = r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)"
LOSS = re.compile(rf"(?<![a-z])(?<!val_)(?<!val )(?<!test_)(?<!test )loss['\"]?\s*[:=]?\s*{NUMBER}", re.IGNORECASE)
ACCURACY = re.compile(rf"test[ _]acc(?:uracy)?\s*[:=]?\s*{NUMBER}\s*(%?)", re.IGNORECASE)
RESUMED = re.compile(r"resum\w* (?:after|from) step (\d+)", re.IGNORECASE)

ALWAYS_TRACED_STEPS = 2
TRACE_INTERVAL_SECONDS = 2.0
KINDS = ("weights", "gradients", "optimizer", "activations", "other")


def processor_name() -> str:
    with contextlib.suppress(OSError):
        found = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
        if found:
            return f"CPU ({found[1]})"
    return "CPU"


def gpu_bytes(tensors: Iterable[Any]) -> int:
    """What these take on the GPU, each storage once and in the allocator's 512-byte units."""
    storages = (tensor.untyped_storage() for tensor in tensors if getattr(tensor, "is_cuda", False))
    return sum({storage.data_ptr(): -(-storage.nbytes() // 512) * 512 for storage in storages}.values())


class Probe:
    """Turns what the script does, and what it prints, into events."""

    def __init__(self, events_file: str) -> None:
        self.events_file = Path(events_file).absolute()
        self.process = os.getpid()
        self.broken = False
        self.torch: Any = None
        self.optimizers: weakref.WeakSet[Any] = weakref.WeakSet()  # watching must not keep their memory alive
        self.started = False
        self.steps = 0
        self.steps_seen = 0
        self.step_began = time.perf_counter()
        self.estimate_so_far = 0.0
        self.unreported_step: dict[str, Any] | None = None
        self.phase = "forward"
        self.trace: list[dict[str, Any]] = []
        self.last_trace = 0.0
        self.peak: dict[str, Any] = {"allocated": 0}
        self.at_rest: dict[str, Any] | None = None  # between steps

    def safely(self, action: Callable[..., None], *arguments: Any) -> None:
        if self.broken or os.getpid() != self.process:  # DataLoader workers inherit the hooks
            return
        try:
            action(*arguments)
        except Exception as error:
            self.broken = True
            print(f"Kindling's probe has stopped reporting, and the script goes on: {error!r}", file=sys.stderr)

    def write(self, kind: str, **fields: Any) -> None:
        with self.events_file.open("a", encoding="utf-8") as events:
            events.write(json.dumps({"type": kind, "time": round(time.time(), 3), **fields}) + "\n")

    # The device

    @property
    def virtual_gpu(self) -> Any:
        return getattr(self.torch.cuda, "virtual_gpu", None) if self.torch else None

    @property
    def dry(self) -> bool:
        return bool(self.virtual_gpu and self.virtual_gpu.settings.get("dry"))

    def on_gpu(self) -> bool:
        return bool(self.torch and self.torch.cuda.is_initialized() and self.torch.cuda.max_memory_reserved() > 0)

    def parameters(self) -> list[Any]:
        groups = (group for optimizer in self.optimizers for group in optimizer.param_groups)
        return list({id(tensor): tensor for group in groups for tensor in group["params"]}.values())

    def start(self, on_gpu: bool) -> None:
        if self.started:
            return
        self.started = True
        measured_on = processor_name()
        device, capacity = {"kind": "cpu", "name": measured_on, "card": None}, None
        if on_gpu:
            properties = self.torch.cuda.get_device_properties(self.torch.cuda.current_device())
            device, capacity = {"kind": "cuda", "name": properties.name, "card": None}, properties.total_memory
            if self.virtual_gpu:
                device.update(kind="virtual", card=self.virtual_gpu.card["id"])
            else:
                measured_on = properties.name
        self.write(
            "started",
            device=device,
            measured_on=measured_on,
            capacity_bytes=capacity,
            parameters=sum(tensor.numel() for tensor in self.parameters()) or None,
            steps_done=self.steps,
        )

    # Memory

    def tracing(self) -> bool:
        return self.steps_seen < ALWAYS_TRACED_STEPS or time.monotonic() - self.last_trace > TRACE_INTERVAL_SECONDS

    def by_kind(self, allocated: int, phase: str) -> dict[str, int]:
        """Weights, gradients and optimizer state are counted. The split of the rest is inferred from the phase."""
        parameters = self.parameters()
        states = (state for optimizer in self.optimizers for state in optimizer.state.values())
        sizes = dict.fromkeys(KINDS, 0)
        for kind, size in (
            ("weights", gpu_bytes(parameters)),
            ("optimizer", gpu_bytes(value for state in states for value in state.values())),
            ("gradients", gpu_bytes(tensor.grad for tensor in parameters)),
            ("other", allocated if phase == "step" or not self.at_rest else self.at_rest["bytes"]["other"]),
            ("activations", allocated),
        ):
            sizes[kind] = min(size, allocated - sum(sizes.values()))
        return sizes

    def moment(self, allocated: int, progress: float) -> dict[str, Any]:
        return {
            "phase": self.phase,
            "progress": progress,
            "allocated": allocated,
            "reserved": self.torch.cuda.memory_reserved(),
            "bytes": self.by_kind(allocated, self.phase) if self.optimizers else None,
        }

    def end_phase(self, following: str) -> None:
        if self.on_gpu():
            highest = self.torch.cuda.max_memory_allocated()
            if highest > self.peak["allocated"]:
                self.peak = self.moment(highest, 0.0)
            if self.tracing():
                self.trace.append(self.moment(self.torch.cuda.memory_allocated(), 1.0))
        self.phase = following

    def report_memory(self, step: int) -> None:
        if not self.peak["allocated"]:
            return
        self.write("memory", step=step, **{**self.peak, "reserved": self.torch.cuda.max_memory_reserved()})
        if self.trace:
            self.last_trace = time.monotonic()
            latest = {moment["phase"]: moment for moment in self.trace}  # of the last batch, if it accumulates
            opening = [{**self.at_rest, "phase": "forward", "progress": 0.0}] if self.at_rest else []
            for moment in [*opening, *latest.values()]:
                self.write("memory", step=step, traced=True, **moment)
            self.trace.clear()

    # Steps

    def optimizer_made(self, optimizer: Any) -> None:
        self.optimizers.add(optimizer)
        if self.on_gpu():
            self.at_rest = self.moment(self.torch.cuda.memory_allocated(), 0.0)
        self.step_began = time.perf_counter()

    def step_done(self) -> None:
        self.end_phase("forward")
        self.start(self.on_gpu())
        self.report_step()
        self.steps += 1
        self.steps_seen += 1
        step: dict[str, Any] = {"step": self.steps}
        if not self.dry:
            step["seconds"] = time.perf_counter() - self.step_began
        if self.virtual_gpu and self.on_gpu():
            estimate = self.virtual_gpu.counters()["estimated_seconds"]
            step["estimated_seconds"], self.estimate_so_far = estimate - self.estimate_so_far, estimate
        latest = self.trace[-1] if self.trace and self.optimizers else self.at_rest
        self.report_memory(self.steps)
        self.at_rest = latest
        self.unreported_step = step  # its loss is usually printed next
        self.step_began = time.perf_counter()

    def scaler_stepped(self, scaler: Any, steps_before: int) -> None:
        if not scaler.is_enabled():
            return
        skipped = self.steps == steps_before
        if skipped:
            self.step_done()
        if self.unreported_step and not self.dry:
            self.unreported_step.update(scale=scaler.get_scale(), skipped=skipped)

    def report_step(self) -> None:
        if self.unreported_step:
            self.write("step", **self.unreported_step)
            self.unreported_step = None

    def line_printed(self, line: str) -> None:
        if not self.started and (resumed := RESUMED.search(line)):
            self.steps = int(resumed[1])
        if self.unreported_step and (loss := LOSS.search(line)):
            if math.isfinite(float(loss[1])) and not self.dry:
                self.unreported_step["loss"] = float(loss[1])
            self.report_step()
        if (accuracy := ACCURACY.search(line)) and math.isfinite(value := float(accuracy[1])) and not self.dry:
            self.write("evaluation", test_accuracy=value / 100 if accuracy[2] or value > 1 else value)

    def finish(self, error: BaseException | None) -> None:
        out_of_memory = self.torch is not None and isinstance(error, self.torch.cuda.OutOfMemoryError)
        self.start(out_of_memory or self.on_gpu())
        self.report_step()
        phase = self.phase
        self.end_phase(phase)
        if not out_of_memory:
            self.trace.clear()
        self.report_memory(self.steps + 1 if out_of_memory else self.steps)
        if out_of_memory:
            self.write("out_of_memory", step=self.steps + 1, phase=phase)

        if error is None or (isinstance(error, SystemExit) and error.code in (0, None)):
            self.write("finished", status="succeeded")
        else:
            message = str(error) if out_of_memory else f"{type(error).__name__}: {error}"
            self.write(
                "finished", status="failed", cause="cuda-oom" if out_of_memory else "python-error", message=message
            )


class WatchedOutput:
    """Passes everything on to `stream`, and shows each whole line to the probe."""

    LONGEST_LINE = 10_000

    def __init__(self, stream: TextIO, probe: Probe) -> None:
        self._stream = stream
        self._probe = probe
        self._unfinished = ""

    def write(self, text: str) -> int:
        written = self._stream.write(text)
        *lines, rest = re.split(r"[\r\n]", self._unfinished + text)
        self._unfinished = rest[-self.LONGEST_LINE :]
        for line in lines:
            self._probe.safely(self._probe.line_printed, line)
        return written

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    """Replaces owner.name with around(original, ...)."""
    original = getattr(owner, name)
    setattr(owner, name, functools.wraps(original)(lambda *args, **kwargs: around(original, *args, **kwargs)))


def hook_into_torch(probe: Probe, torch: Any) -> None:
    def make_optimizer(original: Callable[..., None], optimizer: Any, *args: Any, **kwargs: Any) -> None:
        original(optimizer, *args, **kwargs)
        probe.safely(probe.optimizer_made, optimizer)

    def backward(original: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        probe.safely(probe.end_phase, "backward")
        original(*args, **kwargs)
        probe.safely(probe.end_phase, "forward")

    def scaler_step(original: Callable[..., Any], scaler: Any, *args: Any, **kwargs: Any) -> Any:
        steps_before = probe.steps
        result = original(scaler, *args, **kwargs)
        probe.safely(probe.scaler_stepped, scaler, steps_before)
        return result

    probe.torch = torch
    wrap(torch.optim.Optimizer, "__init__", make_optimizer)
    wrap(torch.autograd, "backward", backward)
    wrap(getattr(torch.amp, "GradScaler", torch.cuda.amp.GradScaler), "step", scaler_step)
    optimizers = sys.modules["torch.optim.optimizer"]
    optimizers.register_optimizer_step_pre_hook(lambda *_: setattr(probe, "phase", "step"))
    optimizers.register_optimizer_step_post_hook(lambda *_: probe.safely(probe.step_done))


class TorchImportHook:
    """Waits for the script to import torch: it may first set variables that torch reads as it is imported."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        self.searching = False

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "torch" or self.searching:
            return None
        self.searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.searching = False

        def import_then_hook(original: Callable[[ModuleType], None], torch: ModuleType) -> None:
            original(torch)
            self.probe.safely(hook_into_torch, self.probe, torch)

        if spec and spec.loader:
            wrap(spec.loader, "exec_module", import_then_hook)
        return spec


def from_script_onward(frames: TracebackType | None, script: str) -> TracebackType | None:
    first = frames
    while first and first.tb_frame.f_code.co_filename != script:
        first = first.tb_next
    return first


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    probe = Probe(sys.argv[1])
    script = sys.argv[2]
    sys.argv = sys.argv[2:]
    sys.path[0] = str(Path(script).resolve().parent)
    sys.meta_path.insert(0, TorchImportHook(probe))
    sys.stdout = WatchedOutput(sys.stdout, probe)

    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as request:
        probe.safely(probe.finish, request)
        raise
    except Exception as error:
        traceback.print_exception(type(error), error, from_script_onward(error.__traceback__, script))
        probe.safely(probe.finish, error)
        sys.exit(1)
    probe.safely(probe.finish, None)


if __name__ == "__main__":
    main()
