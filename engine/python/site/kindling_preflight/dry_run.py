"""One dry run, in a process of its own."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any, ClassVar, NoReturn

from kindling_patching import after_import, wrap

from . import (
    blame,
    children,
    confinement,
    doubts,
    fixes,
    host_memory,
    older_pytorch,
    overlay,
    pretrained,
    ranks,
    rewriting,
    shortening,
)
from .coverage import Coverage
from .first_steps import FirstSteps
from .large_models import uninitialised
from .loops import calling_frames
from .rounds import activity, real_time
from .trainers import Trainer

sys.path.append(str(Path(__file__).parents[2]))
import kindling_probe

sys.path.pop()

REPORT = "report.json"
OUT_OF_TIME = signal.SIGXCPU
PR_SET_PDEATHSIG = 1


class DryRun(kindling_probe.Probe):
    current: ClassVar[DryRun | None] = None

    def __init__(self, order: dict[str, Any], folder: Path) -> None:
        DryRun.current = self
        self.order = order
        self.coverage = Coverage()
        self.observed: dict[str, Any] = {}
        self.workers = host_memory.Workers()
        self.begin(folder)
        activity.began, activity.limit_seconds = order["began"], order["seconds"]
        if order["batch_option"] or order["fix"]:  # one of many trials
            activity.short_seconds /= 4
        signal.signal(OUT_OF_TIME, lambda *_: self.end("time", None) if os.getpid() == self.process else None)
        after_import("torch", self.observe)
        older_pytorch.imitate(order["pytorch"])
        fixes.apply(order, self.observed)
        shortening.install()
        if order["has_gpu"]:
            uninitialised.install()

    def begin(self, folder: Path) -> None:
        """A fork calls this again, to make a report of its own."""
        torch = getattr(self, "torch", None)
        super().__init__(str(folder / "events.jsonl"))
        folder.mkdir(exist_ok=True)
        self.torch, self.folder = torch, folder
        self.first_steps = FirstSteps(self.order["steps"])
        self.first_figures: dict[str, Any] | None = None
        activity.is_past_first_steps = False

    def compile(self, source: bytes, file: str) -> CodeType:
        return rewriting.compile_file(source, file)

    def load_check(self) -> None:
        """An exercise's check judges a run, and preflight is none."""

    def write(self, kind: str, **fields: Any) -> None:
        self.rank = None  # whichever rank this is, it speaks for the dry run
        if kind != "step" or fields["step"] <= (self.first_figures or {}).get("last_step", fields["step"]):
            super().write(kind, **fields)

    def optimizer_made(self, optimizer: Any) -> None:
        activity.has_optimizer = True
        super().optimizer_made(optimizer)

    def backward_done(self) -> None:
        activity.note_backward()
        if "early_peak_bytes" not in self.observed and self.virtual_gpu:
            self.observed["early_peak_bytes"] = self.virtual_gpu.counters()["lifetime_peak_allocated"]
        if not self.order["steps"]:
            self.end("steps", None)
        has_many_in_step = any(type(optimizer).__name__ == "LBFGS" for optimizer in self.optimizers.values())
        if not (self.first_figures or has_many_in_step):
            self.first_steps.step_count.note_backward()
        super().backward_done()

    def step_done(self, optimizer: Any) -> None:
        super().step_done(optimizer)
        if not self.first_figures:
            counters = self.counters()
            was_skipped = optimizer is None and bool(self.optimizers)  # by the gradient scaler
            allocated_bytes = counters["allocated"]["current"] if counters else None
            self.first_steps.note(optimizer, self.open_step or {}, was_skipped, allocated_bytes)
            if not self.first_steps.are_enough(list(self.optimizers)):
                return
            self.first_figures = {**self.figures(has_ended=False), "first_steps_ran": True, "last_step": self.steps}
            if not (self.order["to_the_end"] and counters):  # on the CPU, it really computes
                self.end("steps", None)
            self.report("steps", None)  # in case the rest ends without one
            activity.is_past_first_steps = True
        if trainer := Trainer.among(calling_frames()):
            doubts.record(doubts.Kind.SHORTENED, "Preflight stopped the trainer early.")
            activity.cuts += 1
            trainer.ask_to_stop()

    def figures(self, has_ended: bool) -> dict[str, Any]:
        return {
            **self.first_steps.figures(has_ended, list(self.coverage.reached)),
            "simulated_seconds": self.virtual_gpu.clock.end_of_work() if self.virtual_gpu else 0,
        }

    def host_figures(self, counters: dict[str, Any]) -> dict[str, int]:
        own_bytes = max(0, host_memory.own_peak_bytes() - counters.get("peak_imitation_bytes", 0))
        with_model = max(own_bytes, uninitialised.peak_bytes)
        return {
            "certain_host_bytes": with_model if uninitialised.is_certain else own_bytes,
            "host_bytes": max(with_model, own_bytes + self.workers.private_bytes + self.workers.prefetched_bytes),
        }

    def error_figures(self, error: BaseException, counters: dict[str, Any]) -> dict[str, Any]:
        verdict = blame.Blame(error, self.order, counters.get("made_up", {}), list(self.coverage.reached))
        return {
            "excuse": verdict.excuse(),
            "missing_package": blame.missing_package(error),
            "wanted_models": pretrained.wanted_models,
        }

    def report(self, ending: str, error: BaseException | None) -> None:
        gpu = self.virtual_gpu
        counters = gpu.counters() if gpu else {}
        file, line = next(iter(blame.stack_of(error) if error else doubts.student_stack()), (None, None))
        paths = {"paths_read": sorted(overlay.paths_read), "paths_missing": sorted(overlay.paths_missing)}
        report = {
            "ending": ending,
            "early_peak_bytes": counters.get("lifetime_peak_allocated", 0),
            "events_file": str(self.events_file),
            "file": file,
            "line": line,
            **(ranks.observe(gpu) if gpu else {}),
            **(self.first_figures or self.figures(has_ended=ending == "end")),
            **self.host_figures(counters),
            **(self.error_figures(error, counters) if error else {}),
            **paths,
            "depends_on_gpu_model": bool(counters.get("attention_calls")),
            **self.observed,
            "reached": {name: sorted(lines) for name, lines in self.coverage.reached.items()},
            "stubs": doubts.all_of(doubts.Kind.STUB, doubts.Kind.PROGRAM),
            "made_up_shapes": bool(counters and counters["made_up"]["shapes"]),
            "never_trained": activity.has_optimizer and not activity.passes and not self.steps_seen,
            "was_shortened": activity.cuts > 0,
            "was_hurried": activity.was_hurried,
            "projected_peak_bytes": activity.projected_peak_bytes,
            "trainer": next((name for module, name in TRAINERS.items() if self.uses_trainer(module)), None),
        }
        (self.folder / f"{REPORT}.part").write_text(json.dumps(report), encoding="utf-8")
        (self.folder / f"{REPORT}.part").replace(self.folder / REPORT)

    def uses_trainer(self, module: str) -> bool:
        sources = (Path(file).read_text(errors="replace") for file in self.coverage.reached)
        return module in sys.modules and any("Trainer(" in source or "CLI(" in source for source in sources)

    def conclude(self, ending: str, error: BaseException | None) -> None:
        try:
            signal.signal(OUT_OF_TIME, signal.SIG_IGN)
            self.safely(self.finish, error)
            self.report(ending, error)
        except Exception:
            traceback.print_exc()

    def end(self, ending: str, error: BaseException | None) -> NoReturn:
        """Nothing of the script runs after this: no `except`, `finally` or `atexit`."""
        try:
            self.conclude(ending, error)
        finally:
            os._exit(0 if error is None else 1)

    def run(self, arguments: list[str]) -> NoReturn:
        """Takes Python's own arguments: a script or -m and a module, and what follows."""
        error = kindling_probe.run_script(self, arguments)
        if os.getpid() != self.process:  # the script forked
            os._exit(0 if kindling_probe.is_success(error) else 1)
        if isinstance(error, SystemExit) and isinstance(error.code, str):
            print(error.code, file=sys.stderr)
        if kindling_probe.is_success(error):
            for child in sys.modules["multiprocessing"].active_children():
                child.join(0 if child.daemon else None)  # as Python does before it ends
            error = ranks.unanswered_call(self.virtual_gpu)
        self.end(*(("end", None) if kindling_probe.is_success(error) else ("error", error)))

    def call(self, work: Callable[[], None]) -> None:
        """For a process of `multiprocessing`."""
        if self.torch is None:
            kindling_probe.hook_when_imported(self)
        try:
            work()
        except BaseException as error:
            self.conclude(*(("end", None) if kindling_probe.is_success(error) else ("error", error)))
            raise
        self.conclude("end", None)

    def observe(self, torch: Any) -> None:
        def enter(original: Callable[[Any], Any], context: Any) -> Any:
            if context._enabled and context.device == "cuda":
                self.observed.update(autocast=True, depends_on_gpu_model=True)
            return original(context)

        def checkpoint(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            self.observed["checkpointing"] = True
            return original(*args, **kwargs)

        def depend(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            if not doubts.is_ours(sys._getframe(2).f_code.co_filename):
                self.observed["depends_on_gpu_model"] = True
            return original(*args, **kwargs)

        for owner, name in ((torch.cuda, "get_device_properties"), (torch.cuda, "mem_get_info"), (torch, "compile")):
            wrap(owner, name, depend)
        wrap(torch.autocast, "__enter__", enter)
        after_import("torch.utils.checkpoint", lambda module: wrap(module, "checkpoint", checkpoint))


TRAINERS = {"transformers.trainer": "transformers", "lightning.pytorch": "lightning", "pytorch_lightning": "lightning"}


def for_child(order: dict[str, Any]) -> DryRun:
    folder = Path(order["scratch"], f"child-{os.getpid()}")
    if DryRun.current is None:
        return DryRun(order, folder)
    DryRun.current.begin(folder)
    signal.signal(OUT_OF_TIME, lambda *_: DryRun.current and DryRun.current.end("time", None))
    return DryRun.current


def _separate_from_parent(scratch: str) -> None:
    os.setpgid(0, 0)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with contextlib.suppress(AttributeError):
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    log = os.open(Path(scratch, "output.log"), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    os.dup2(log, 1)
    os.dup2(log, 2)


def _enter_job(order: dict[str, Any]) -> None:
    """Call it once the process is confined, so that the folders are made only in the overlay."""
    for folder in order["made_folders"]:
        with contextlib.suppress(OSError):
            Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(order["folder"])
    sys.path[1:1] = order["import_folders"]
    os.environ["PYTHONPATH"] = os.pathsep.join([os.environ["PYTHONPATH"], *order["import_folders"]])
    if order["may_shard"]:
        doubts.record(doubts.Kind.LESS_MEMORY, "Its launcher may shard the model, which preflight does not imitate.")


def carry_out(order: dict[str, Any]) -> NoReturn:
    try:
        scratch = Path(order["scratch"])
        _separate_from_parent(order["scratch"])
        order["began"] = real_time()
        (scratch / children.ORDER).write_text(json.dumps(order), encoding="utf-8")
        gpu_options = {name: order[name] for name in ("card", "compared_cards", "cpus")} | ranks.become_rank(order)
        os.environ["KINDLING_VIRTUAL_GPU_OPTIONS"] = json.dumps(gpu_options)
        if "torch" in sys.modules and order["has_gpu"]:
            sys.modules["torch"].cuda.virtual_gpu.start(gpu_options)

        dry_run = DryRun(order, scratch)
        confinement.confine(order["scratch"])
        _enter_job(order)
        program = ["-m", order["module"]] if order["module"] else [order["script"]]
        dry_run.run(program + [ranks.for_rank(word, os.environ) for word in order["arguments"]])
    except BaseException:
        traceback.print_exc()
    os._exit(1)
