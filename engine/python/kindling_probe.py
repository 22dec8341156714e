"""Runs a PyTorch script unmodified, and reports on it as Kindling's events.

    python kindling_probe.py EVENTS.jsonl {SCRIPT.py | -m MODULE} [ARGUMENT...]

In a job it is Python's `sitecustomize` instead, and reports on whichever Python of the batch script uses PyTorch.

It is one file, because it is sent to clusters, and it runs on Python 3.6, because some have no later one. It needs
only the script's own PyTorch, 2.0 or later. An error in the probe ends the reporting, never the script.

SPDX-License-Identifier: MIT
"""

import atexit
import builtins
import contextlib
import functools
import importlib.util
import json
import math
import os
import re
import runpy
import signal
import sys
import time
import weakref
from _thread import get_ident
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Callable, Dict, Iterable, List, Optional, Sequence, TextIO, Tuple

NUMBER = r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf\b)"
POSITION = r"(?:\s*[(\[]?\d+\s*/\s*\d+[)\]]?)?"  # as in "loss 100/500: 0.43"
LOSS = re.compile(
    r"(?<![a-z])loss(?:_step)?['\"]?" + POSITION + r"\s*[:=]?\s*['\"]?(?:tensor\()?(?!\d+\s*/\s*\d)" + NUMBER, re.I
)
NOT_OF_TRAINING = re.compile(
    r"(?<![a-z])(?:val|valid|validation|test|testing|eval|evaluation|best)(?![a-z])"
    r"(?:(?!train)\D|(?:epoch|step|batch|iter\w*)\W{0,3}\d+(?:/\d+)?)*$",
    re.I,
)
ACCURACY = re.compile(r"test[ _]acc(?:uracy)?\s*[:=]?\s*" + NUMBER + r"\s*(%?)", re.IGNORECASE)
RESUMED = re.compile(r"resum\w* (?:after|from) step (\d+)", re.IGNORECASE)

ALWAYS_TRACED_STEPS = 2
TRACE_INTERVAL_SECONDS = 2.0
FINAL_WAIT_SECONDS = 2.0
LONGEST_LINE = 2_000
CHECK_FILE = "kindling_check.py"
KINDS = ("weights", "gradients", "optimizer", "activations", "other")

Fields = Dict[str, Any]

# On a virtual GPU, the module's own functions give simulated times.
perf_counter: Callable[[], float] = getattr(time.perf_counter, "__wrapped__", time.perf_counter)
seconds_since_1970: Callable[[], float] = getattr(time.time, "__wrapped__", time.time)


def processor_name() -> str:
    with contextlib.suppress(OSError):
        found = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
        if found:
            return f"CPU ({found[1]})"
    return "CPU"


def training_loss(line: str) -> Optional[float]:
    for found in LOSS.finditer(line):
        if not NOT_OF_TRAINING.search(line[: found.start()][-60:]):
            return float(found[1])
    return None


def gpu_bytes(tensors: Iterable[Any], gpu: Optional[int]) -> int:
    """The memory of these tensors on one GPU, counting each storage once, in the allocator's 512-byte units."""
    sizes = {}
    for tensor in tensors:
        with contextlib.suppress(AttributeError, RuntimeError, ValueError):  # not a tensor, sparse, or not yet made
            if tensor.is_cuda and tensor.get_device() == gpu:
                storage = getattr(tensor, "_local_tensor", tensor).untyped_storage()  # FSDP keeps a shard of each
                sizes[storage.data_ptr()] = -(-storage.nbytes() // 512) * 512
    return sum(sizes.values())


def seconds_between(began: Any, ended: Any) -> Optional[float]:
    """Takes two results of Probe.now(). Returns None if the GPU has not reached the second, or they do not compare."""
    if began is None or type(began) is not type(ended):
        return None
    if isinstance(ended, float):
        return ended - float(began)
    with contextlib.suppress(RuntimeError):  # not reached, on two GPUs, or after a CUDA error
        return float(began.elapsed_time(ended)) / 1000
    return None


def is_pending(mark: Any) -> bool:
    with contextlib.suppress(RuntimeError):  # after a CUDA error, there is nothing to wait for
        return hasattr(mark, "query") and not mark.query()
    return False


def rank_in_environment() -> Optional[int]:
    for rank, size in (("RANK", "WORLD_SIZE"), ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")):
        if os.environ.get(rank, "").isdigit() and os.environ.get(size, "1") != "1":
            return int(os.environ[rank])
    return None


class Probe:
    """Turns what the script does, and what it prints, into events."""

    def __init__(self, events_file: str, file_for_each_rank: bool = False) -> None:
        self.file_for_each_rank = file_for_each_rank  # several nodes cannot append to one file
        self.rank = rank_in_environment()  # None in a run of one process
        self.events_file = Path(events_file).absolute()
        self.events: Optional[TextIO] = None
        self.process = os.getpid()
        self.broken = False
        self.torch: Any = None
        self.gpu: Optional[int] = None  # the index of the GPU that is reported on
        # The references are weak, so that the probe does not keep their memory alive.
        self.optimizers: "weakref.WeakValueDictionary[int, Any]" = weakref.WeakValueDictionary()
        self.modules: "weakref.WeakValueDictionary[int, Any]" = weakref.WeakValueDictionary()
        self.started = False
        self.steps = 0
        self.steps_seen = 0
        self.step_began: Any = perf_counter()
        self.stepping_thread = get_ident()
        self.unwritten_steps: List[Tuple[Fields, Any, Any]] = []  # each with when it began and ended
        self.data_wait_seconds = 0.0  # in this step, as measured
        self.loader_workers = 0
        self.cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        self.stop_after = int(os.environ.get("KINDLING_STOP_AFTER") or 0)
        self.stopped = False
        self.open_step: Optional[Fields] = None  # the last step, until its loss is printed or the next one ends
        self.coming_step: Optional[Fields] = None  # from the backward pass until the optimizer's step
        self.phase = "forward"
        self.trace: List[Fields] = []
        self.last_trace = 0.0
        self.tracing = True
        self.peak: Fields = {"allocated": 0}
        self.at_rest: Optional[Fields] = None  # between steps
        self.check: Optional[Fields] = None  # the globals of an exercise's check

    def safely(self, action: Callable[..., None], *arguments: Any) -> None:
        if self.broken or os.getpid() != self.process:  # DataLoader workers inherit the hooks
            return
        try:
            with self.virtual_gpu.clock.paused(observing=True) if self.virtual_gpu else contextlib.ExitStack():
                action(*arguments)
        except Exception as error:
            self.broken = True
            with contextlib.suppress(Exception):
                print(f"Kindling's probe has stopped reporting, and the script continues: {error!r}", file=sys.stderr)

    def compile(self, source: bytes, file: str) -> CodeType:
        return compile(source, file, "exec", dont_inherit=True)

    def write(self, kind: str, **fields: Any) -> None:
        """Rank 0 speaks for the run. The others report only their peaks."""
        if self.rank and (kind != "memory" or fields.get("traced")):
            return
        if kind == "memory" and self.rank is not None:
            fields["rank"] = self.rank
        if self.events is None:
            suffix = f"-{self.rank}" if self.rank and self.file_for_each_rank else ""
            file = self.events_file.with_name(self.events_file.stem + suffix + self.events_file.suffix)
            self.events = file.open("a", buffering=1, encoding="utf-8")
        self.events.write(json.dumps({"type": kind, "time": round(seconds_since_1970(), 3), **fields}) + "\n")

    # The device

    @property
    def virtual_gpu(self) -> Any:
        return getattr(self.torch.cuda, "virtual_gpu", None) if self.torch else None

    @property
    def dry(self) -> bool:
        return bool(self.virtual_gpu and self.virtual_gpu.settings.get("dry"))

    @property
    def on_real_gpu(self) -> bool:
        return self.gpu is not None and not self.virtual_gpu

    def is_capturing(self) -> bool:
        """While a CUDA graph is captured, asking the GPU about its progress would make the capture fail."""
        with contextlib.suppress(RuntimeError):
            return self.on_real_gpu and bool(self.torch.cuda.is_current_stream_capturing())
        return False

    def now(self) -> Any:
        """A real GPU runs behind the script, so its time is a CUDA event, which it stamps when it gets there."""
        if not self.on_real_gpu:
            return perf_counter()
        with contextlib.suppress(RuntimeError):
            if not self.is_capturing():
                event = self.torch.cuda.Event(enable_timing=True)
                event.record(self.torch.cuda.current_stream(self.gpu))
                return event
        return None

    def choose_gpu(self) -> None:
        """Of the GPUs in use, chooses the one with the most trained parameters, or else with the most memory."""
        reserved = {}
        for index in {self.torch.cuda.current_device(), *range(self.torch.cuda.device_count())}:
            with contextlib.suppress(RuntimeError):  # the count can date from before CUDA_VISIBLE_DEVICES was set
                reserved[index] = self.torch.cuda.memory_stats_as_nested_dict(index)["reserved_bytes"]["all"]
        # The cudaMallocAsync allocator keeps only the peak, and a script can reset either count.
        used = sorted(index for index in reserved if reserved[index]["allocated"] or reserved[index]["peak"])
        trained = self.trained() if len(used) > 1 else []
        chosen = max(used, key=lambda index: (gpu_bytes(trained, index), reserved[index]["peak"]), default=None)
        if chosen != self.gpu:
            self.gpu, self.peak, self.trace, self.at_rest = chosen, {"allocated": 0}, [], None

    def counters(self) -> Optional[Fields]:
        """Returns None until the script has used a GPU, because asking earlier would initialise CUDA."""
        if not (self.torch and self.torch.cuda.is_initialized()):
            return None
        if self.gpu is None or not self.started:
            self.choose_gpu()
        if self.gpu is None:
            return None
        statistics = self.torch.cuda.memory_stats_as_nested_dict(self.gpu)
        return {"allocated": statistics["allocated_bytes"]["all"], "reserved": statistics["reserved_bytes"]["all"]}

    def trained(self) -> List[Any]:
        groups = (group for optimizer in self.optimizers.values() for group in optimizer.param_groups)
        return list({id(tensor): tensor for group in groups for tensor in group["params"]}.values())

    def start(self, on_gpu: bool) -> None:
        if self.started:
            return
        self.started = True
        measured_on = processor_name()
        device, capacity = {"kind": "cpu", "name": measured_on, "card": None}, None
        if on_gpu:
            index = self.torch.cuda.current_device() if self.gpu is None else self.gpu
            properties = self.torch.cuda.get_device_properties(index)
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
            parameters=sum(tensor.numel() for tensor in self.trained()) or None,
            steps_done=self.steps,
        )

    def report_notes(self) -> None:
        for message in self.virtual_gpu.take_notes() if self.virtual_gpu else ():
            self.write("note", message=message)

    # Memory

    def by_kind(self, allocated: int) -> Dict[str, int]:
        """Weights, gradients and optimizer state are counted. The split of the rest is inferred from the phase."""
        owned = (vars(module).get(kind, {}) for module in self.modules.values() for kind in ("_parameters", "_buffers"))
        weights = self.trained() + [tensor for tensors in owned for tensor in tensors.values() if tensor is not None]
        states = (state for optimizer in self.optimizers.values() for state in optimizer.state.values())
        kept = (value for state in states if isinstance(state, dict) for value in state.values())
        sizes = dict.fromkeys(KINDS, 0)
        for kind, size in (
            ("weights", gpu_bytes(weights, self.gpu)),
            ("optimizer", gpu_bytes(kept, self.gpu)),
            ("gradients", gpu_bytes((tensor.grad for tensor in weights if tensor.is_leaf), self.gpu)),
            ("other", allocated if self.phase == "step" else self.at_rest["bytes"]["other"] if self.at_rest else 0),
            ("activations", allocated),
        ):
            sizes[kind] = min(size, allocated - sum(sizes.values()))
        return sizes

    def moment(self, counters: Fields, which: str) -> Fields:
        allocated = counters["allocated"][which]
        return {
            "phase": self.phase,
            "progress": 0.0 if which == "peak" else 1.0,
            "allocated": allocated,
            "reserved": counters["reserved"][which],
            "bytes": self.by_kind(allocated),
        }

    def end_phase(self, following: str) -> None:
        counters = self.counters()
        if counters:
            if counters["allocated"]["peak"] > self.peak["allocated"]:
                self.peak = self.moment(counters, "peak")
            self.peak["reserved"] = max(self.peak.get("reserved", 0), counters["reserved"]["peak"])
            if self.tracing:  # with accumulation, only the last batch is traced
                self.trace = [moment for moment in self.trace if moment["phase"] != self.phase]
                self.trace.append(self.moment(counters, "current"))
        self.phase = following

    def report_memory(self, step: int) -> None:
        if not self.peak["allocated"]:
            return
        if self.tracing or not self.rank:
            self.write("memory", step=step, **self.peak)
        if self.trace:
            self.last_trace = perf_counter()
            opening = [{**self.at_rest, "phase": "forward", "progress": 0.0}] if self.at_rest else []
            for moment in opening + self.trace:
                self.write("memory", step=step, traced=True, **moment)
            self.trace = []
            self.report_device_memory()
        # This is decided between steps, so that a trace always includes the start of its step.
        is_due = perf_counter() - self.last_trace > TRACE_INTERVAL_SECONDS
        self.tracing = is_due or self.steps_seen < ALWAYS_TRACED_STEPS

    def report_device_memory(self) -> None:
        """Unlike nvidia-smi, CUDA answers for a MIG slice, and knows which GPU the script uses.

        Its total leaves out the memory that the driver reserves, so the difference does too.
        """
        if self.on_real_gpu and not self.is_capturing():
            with contextlib.suppress(RuntimeError):
                free, total = self.torch.cuda.mem_get_info(self.gpu)
                self.write("usage", gpu_used_bytes=total - free)

    # Steps

    def optimizer_made(self, optimizer: Any) -> None:
        self.optimizers[id(optimizer)] = optimizer
        counters = self.counters()
        if counters:
            self.phase = "step"
            self.at_rest = self.moment(counters, "current")
            self.phase = "forward"
        self.step_began = self.now()
        self.take_parts()

    def take_parts(self) -> Fields:
        """The fields that say where the time since the last call went."""
        waited, self.data_wait_seconds = self.data_wait_seconds, 0.0
        if self.virtual_gpu:
            estimate: Fields = self.virtual_gpu.clock.take_step()
            return estimate if self.peak["allocated"] else {}
        parts = {"data_wait_seconds": round(waited, 6), "workers": self.loader_workers, "cpus": self.cpus}
        return {"parts": parts} if self.on_real_gpu else {}

    def stop_if_asked(self) -> None:
        """Called as a step begins to train, so that the script has printed and saved all of the step before."""
        if 0 < self.stop_after <= self.steps and os.getpid() == self.process:
            self.stopped = True
            raise SystemExit

    def backward_done(self) -> None:
        self.coming_step = self.coming_step or {}
        if self.optimizers:
            self.end_phase("forward")
        else:  # the script updates its weights by hand, or not at all
            self.step_done(None)

    def step_done(self, optimizer: Any) -> None:
        self.end_phase("forward")
        self.start(self.peak["allocated"] > 0)
        self.stepping_thread = get_ident()
        self.open_step = None
        self.write_steps()
        self.report_notes()
        self.steps += 1
        self.steps_seen += 1
        step: Fields = {"step": self.steps, **(self.coming_step or {})}
        self.open_step = step
        self.unwritten_steps.append((step, None, None) if self.dry else (step, self.step_began, self.now()))
        step.update(self.take_parts())
        latest = self.trace[-1] if self.trace and optimizer else self.at_rest
        self.report_memory(self.steps)
        self.at_rest = latest
        self.coming_step = None
        self.step_began = self.now()

    def scaler_stepping(self, scaler: Any) -> None:
        """get_scale() would wait for a real GPU. So a copy to the host is queued, ahead of the end of the step."""
        if not scaler.is_enabled() or self.dry or self.is_capturing():
            return
        scale: Any = getattr(scaler, "_scale", None)
        can_queue = self.on_real_gpu and scale is not None and scale.get_device() == self.gpu
        self.coming_step = self.coming_step or {}
        self.coming_step["scale"] = scale.to("cpu", non_blocking=True) if can_queue else scaler.get_scale()

    def scaler_stepped(self, scaler: Any, steps_before: int) -> None:
        if not scaler.is_enabled():
            return
        skipped = self.steps == steps_before
        if skipped:
            self.step_done(None)
        if self.open_step and not self.dry:
            self.open_step["skipped"] = skipped

    def write_steps(self, finishing: bool = False) -> None:
        """Writes the steps that the GPU has finished, or at the end all of them. It never waits for the GPU."""
        # Only the thread that trains can tell that a graph is being captured.
        if not self.unwritten_steps or not (finishing or get_ident() == self.stepping_thread):
            return
        if not finishing and self.is_capturing():
            return
        while self.unwritten_steps:
            step, began, ended = self.unwritten_steps[0]
            if not finishing and (step is self.open_step or is_pending(ended)):
                return
            self.unwritten_steps.pop(0)
            seconds, scale = seconds_between(began, ended), step.pop("scale", None)
            if seconds is not None:
                step["seconds"] = seconds
            if scale is not None and (isinstance(scale, float) or seconds is not None):  # else it may not be copied yet
                step["scale"] = float(scale)
            self.write("step", **step)

    def let_gpu_finish(self) -> None:
        """Gives the last steps their times. A GPU that hangs must not keep the process alive."""
        deadline = perf_counter() + FINAL_WAIT_SECONDS
        while self.unwritten_steps and is_pending(self.unwritten_steps[-1][2]) and perf_counter() < deadline:
            time.sleep(0.005)

    def line_printed(self, line: str) -> None:
        resumed = None if self.started else RESUMED.search(line)
        if resumed:
            self.steps = int(resumed[1])
        step = self.open_step if self.coming_step is None else self.coming_step
        loss = None if step is None else training_loss(line)
        if step is not None and loss is not None:
            if not self.dry:
                step.update({"loss": loss} if math.isfinite(loss) else {"diverged": True})
            self.open_step = None
        self.write_steps()
        accuracy = ACCURACY.search(line)
        if accuracy and math.isfinite(float(accuracy[1])) and not self.dry:
            value = float(accuracy[1])
            self.write("evaluation", test_accuracy=value / 100 if accuracy[2] or value > 1 else value)

    # An exercise's check: docs/exercises.md

    def load_check(self) -> None:
        """Runs the check that lies beside the script, if there is one, so that it can set its hooks."""
        script = getattr(sys.modules["__main__"], "__file__", None)
        file = Path(script).with_name(CHECK_FILE) if script else None
        if file and file.is_file():
            self.check = {"__name__": file.stem, "__file__": str(file)}
            exec(compile(file.read_bytes(), str(file), "exec"), self.check)

    def report_facts(self, succeeded: bool) -> None:
        if not self.check or self.rank:
            return
        self.broken = True  # what the check computes and prints is no part of the run
        try:
            facts = self.check["facts"](vars(sys.modules["__main__"]))
            finite = {name: None if is_not_finite(value) else value for name, value in facts.items()}
            self.write("facts", facts=finite)
        except Exception as error:
            if succeeded:
                self.write("note", message=f"The exercise's check could not finish: {error!r}"[:LONGEST_LINE])
        finally:
            self.broken = False

    def finish(self, error: Optional[BaseException]) -> None:
        out_of_memory = self.torch is not None and isinstance(error, self.torch.cuda.OutOfMemoryError)
        phase = self.phase
        self.end_phase(phase)
        self.start(out_of_memory or self.peak["allocated"] > 0)
        self.let_gpu_finish()
        self.write_steps(finishing=True)
        self.report_notes()
        if not out_of_memory:
            self.trace = []
        self.tracing = True
        self.report_memory(self.steps + 1 if out_of_memory else self.steps)
        if out_of_memory:
            self.write("out_of_memory", step=self.steps + 1, phase=phase)

        with contextlib.suppress(OSError):
            peak = re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
            self.write("usage", host_bytes=int(peak[1]) * 1024 if peak else None)
        self.report_facts(is_success(error))
        if is_success(error):
            self.write("finished", status="stopped" if self.stopped else "succeeded")
        else:
            message = (str(error) if out_of_memory else f"{type(error).__name__}: {error}")[:LONGEST_LINE]
            cause = "cuda-oom" if out_of_memory else "python-error"
            self.write("finished", status="failed", cause=cause, message=message)


def is_not_finite(value: Any) -> bool:
    return isinstance(value, float) and not math.isfinite(value)


def is_success(error: Optional[BaseException]) -> bool:
    return error is None or (isinstance(error, SystemExit) and error.code in (0, None))


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    """Replaces owner.name with around(original, ...)."""
    original = getattr(owner, name)
    setattr(owner, name, functools.wraps(original)(lambda *args, **kwargs: around(original, *args, **kwargs)))


def watch_output(probe: Probe, stream: TextIO) -> None:
    """Passes each complete line to the probe. The stream object itself is not replaced."""
    unfinished = ""

    def read(text: str) -> None:
        nonlocal unfinished
        *lines, rest = re.split(r"[\r\n]", unfinished + text)
        unfinished = rest[-LONGEST_LINE:]
        for line in lines:
            probe.line_printed(line[:LONGEST_LINE])

    def write(original: Callable[[str], int], text: str) -> int:
        written = original(text)
        probe.safely(read, text)
        return written

    wrap(stream, "write", write)


def hook_into_torch(probe: Probe, torch: Any) -> None:
    def make_optimizer(original: Callable[..., None], optimizer: Any, *args: Any, **kwargs: Any) -> None:
        original(optimizer, *args, **kwargs)
        probe.safely(probe.optimizer_made, optimizer)

    def meet_module(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        probe.safely(probe.modules.__setitem__, id(args[0]), args[0])
        return original(*args, **kwargs)

    def backward(original: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        if probe.phase == "backward":  # reentrant checkpointing
            return original(*args, **kwargs)
        probe.stop_if_asked()
        probe.safely(probe.end_phase, "backward")
        try:
            original(*args, **kwargs)
        except BaseException:
            probe.safely(probe.end_phase, "forward")
            raise
        return probe.safely(probe.backward_done)

    def scaler_step(original: Callable[..., Any], scaler: Any, *args: Any, **kwargs: Any) -> Any:
        steps_before = probe.steps
        probe.safely(probe.scaler_stepping, scaler)
        result = original(scaler, *args, **kwargs)
        probe.safely(probe.scaler_stepped, scaler, steps_before)
        return result

    def join_group(original: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        original(*args, **kwargs)
        if torch.distributed.get_world_size() > 1:
            probe.rank = torch.distributed.get_rank()

    def next_batch(original: Callable[[Any], Any], batches: Any) -> Any:
        began = perf_counter()
        try:
            return original(batches)
        finally:
            probe.data_wait_seconds += perf_counter() - began
            probe.loader_workers = getattr(batches, "_num_workers", 0)

    def begin_step(*_: Any) -> None:
        probe.stop_if_asked()
        probe.phase = "step"

    optimizers = sys.modules["torch.optim.optimizer"]
    optimizers.register_optimizer_step_pre_hook(begin_step)
    optimizers.register_optimizer_step_post_hook(lambda optimizer, *_: probe.safely(probe.step_done, optimizer))
    probe.torch = torch
    wrap(torch.optim.Optimizer, "__init__", make_optimizer)
    for made_or_moved in ("__init__", "__setstate__"):
        wrap(torch.nn.Module, made_or_moved, meet_module)
    wrap(torch.autograd, "backward", backward)
    if torch.distributed.is_available():
        wrap(torch.distributed, "init_process_group", join_group)
    wrap(torch.utils.data.dataloader._BaseDataLoaderIter, "__next__", next_batch)
    wrap(getattr(torch.amp, "GradScaler", torch.cuda.amp.GradScaler), "step", scaler_step)


class TorchImportHook:
    """Waits for the script to import torch, since it may first set variables that torch reads as it is imported."""

    def __init__(
        self, probe: Probe, before: Callable[[], None] = lambda: None, after: Callable[[], None] = lambda: None
    ) -> None:
        self.after = after
        self.probe = probe
        self.before = before
        self.searching = False

    def find_spec(self, name: str, path: Optional[Sequence[str]], target: Any = None) -> Optional[ModuleSpec]:
        if name != "torch" or self.searching:
            return None
        self.searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.searching = False

        def import_then_hook(original: Callable[[ModuleType], None], torch: ModuleType) -> None:
            self.probe.safely(self.before)
            original(torch)
            self.probe.safely(hook_into_torch, self.probe, torch)
            self.probe.safely(self.after)
            self.probe.safely(self.probe.load_check)

        if spec and spec.loader:
            self.probe.safely(wrap, spec.loader, "exec_module", import_then_hook)
        return spec


def drop_own_frames(error: BaseException) -> None:
    frames, kept = error.__traceback__, []
    while frames:
        if frames.tb_frame.f_globals is not globals():
            kept.append(frames)
        frames = frames.tb_next
    with contextlib.suppress(AttributeError):  # read-only in Python 3.6
        for earlier, later in zip(kept, [*kept[1:], None]):
            earlier.tb_next = later
    error.__traceback__ = kept[0] if kept else None


def hook_when_imported(probe: Probe) -> None:
    if "torch" in sys.modules:
        probe.safely(hook_into_torch, probe, sys.modules["torch"])
    else:
        sys.meta_path.insert(0, TorchImportHook(probe))


def forget_hidden_modules(folder: Path) -> None:
    """A file such as random.py hides Python's own module, which only Kindling has imported so far."""
    loaded = {name: module for name, module in sys.modules.items() if getattr(module, "__cached__", None)}
    hidden = {name for name in loaded if name.isidentifier() and (folder / f"{name}.py").is_file()} - {"sitecustomize"}
    for name, module in loaded.items() if hidden else ():
        imported = {
            value.__name__ if isinstance(value, ModuleType) else value.__module__
            for value in vars(module).values()
            if isinstance(value, (ModuleType, type))
        }
        if name in hidden or (name in getattr(sys, "stdlib_module_names", ()) and imported & hidden):
            del sys.modules[name]


def check_encoding(source: bytes, file: str) -> None:
    """Python checks the comments of a script too, and compile() does not."""
    if not re.match(rb"(?:[^\n]*\n)?[ \t\f]*#[^\n]*coding[:=]", source):
        try:
            source.decode("utf-8")
        except UnicodeDecodeError as error:
            line = source.count(b"\n", 0, error.start) + 1
            message = (
                f"Non-UTF-8 code starting with '\\x{source[error.start]:02x}' in file {file} on line {line}, but no "
                "encoding declared; see https://peps.python.org/pep-0263/ for details"
            )
            raise SyntaxError(message, (file, line, 0, "")) from None


def run_script(probe: Probe, arguments: List[str]) -> Optional[BaseException]:
    """Does what `python SCRIPT ...` or `python -m MODULE ...` does, traceback included. Returns what ended it."""
    is_module = arguments[0] == "-m"
    script = str(Path(arguments[0]).absolute())
    sys.argv = ["-m", *arguments[2:]] if is_module else arguments
    sys.path[0] = str(Path.cwd() if is_module else Path(script).resolve().parent)
    if "torch" not in sys.modules:
        probe.safely(forget_hidden_modules, Path(sys.path[0]))
    hook_when_imported(probe)
    for stream in (sys.stdout, sys.stderr):
        probe.safely(watch_output, probe, stream)

    loader = SourceFileLoader("__main__", script)
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(__file__=script, __loader__=loader, __builtins__=builtins, __cached__=None)
    try:
        if is_module:
            vars(runpy)["_run_module_as_main"](arguments[1])
        else:
            source = loader.get_data(script)
            check_encoding(source, script)
            exec(probe.compile(source, script), vars(module))
    except SystemExit as request:
        return request
    except BaseException as error:
        drop_own_frames(error)
        sys.excepthook(type(error), error, error.__traceback__)
        return error
    return None


def pass_warnings_to_ranks() -> None:
    """Slurm's warning reaches torchrun, or the parent of mp.spawn. It would end them, unheard by the ranks."""
    ranks: List[int] = []

    def add(processes: Iterable[int]) -> None:
        for number in () if ranks else (signal.SIGUSR1, signal.SIGUSR2):
            with contextlib.suppress(ValueError):  # only the main thread may do this
                signal.signal(number, functools.partial(pass_on, signal.getsignal(number)))
        ranks.extend(processes)

    def pass_on(earlier: Any, number: int, frame: Any) -> None:
        for rank in ranks:
            with contextlib.suppress(ProcessLookupError):
                os.kill(rank, number)
        if callable(earlier):
            earlier(number, frame)

    def start(original: Callable[..., None], process: Any, *args: Any, **kwargs: Any) -> None:
        original(process, *args, **kwargs)
        if (kwargs.get("env") or os.environ).get("LOCAL_RANK") != os.environ.get("LOCAL_RANK"):
            add([process.pid])

    def spawn(original: Callable[..., None], context: Any, *args: Any) -> None:
        original(context, *args)
        add(context.pids())

    wrap(sys.modules["subprocess"].Popen, "__init__", start)
    wrap(sys.modules["torch.multiprocessing"].ProcessContext, "__init__", spawn)


def signal_target() -> str:
    """Who gets Slurm's warning: this process, or all the tasks of its srun."""
    is_one_of_several = os.environ.get("SLURM_STEP_NUM_TASKS", "1") != "1"
    return "step " + os.environ["SLURM_STEP_ID"] if is_one_of_several else str(os.getpid())


def attach(probe: Probe, pid_file: Optional[str] = None) -> None:
    """Reports on this process, unless it never uses PyTorch."""
    raised: List[BaseException] = []

    def note_exception(original: Callable[..., None], kind: Any, error: BaseException, _frames: Any) -> None:
        if type(error).__name__ != "ChildFailedError":  # torchrun's, which follows the rank's own
            raised.append(error)
        drop_own_frames(error)
        original(kind, error, error.__traceback__)

    def finish() -> None:
        if probe.torch and (probe.started or raised or probe.check or probe.counters()):
            probe.finish(raised[-1] if raised else None)

    def begin() -> None:
        is_first = os.environ.setdefault("KINDLING_FIRST_PYTHON", str(os.getpid())) == str(os.getpid())
        if pid_file and is_first and not probe.rank:
            Path(pid_file).write_text(signal_target())
        for stream in (sys.stdout, sys.stderr):
            watch_output(probe, stream)
        wrap(sys, "excepthook", note_exception)
        atexit.register(probe.safely, finish)

    sys.meta_path.insert(0, TorchImportHook(probe, begin, pass_warnings_to_ranks))


def customize_site() -> None:
    """Runs the `sitecustomize` that this one hides, and then attaches the probe."""
    here = Path(__file__).parent.resolve()
    hidden = PathFinder.find_spec("sitecustomize", [folder for folder in sys.path if Path(folder).resolve() != here])
    if hidden and hidden.loader and not hasattr(sys, "kindling_customized"):
        vars(sys)["kindling_customized"] = True
        hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
    trace = os.environ.get("KINDLING_TRACE")
    if trace:
        attach(Probe(trace + ".events", file_for_each_rank=True), trace + ".pid")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    probe = Probe(sys.argv[1])
    error = run_script(probe, sys.argv[2:])
    probe.safely(probe.finish, error)
    if isinstance(error, SystemExit):
        raise error
    sys.exit(0 if error is None else 130 if isinstance(error, KeyboardInterrupt) else 1)


if __name__ == "__main__":
    main()
elif __name__ == "sitecustomize":
    customize_site()
