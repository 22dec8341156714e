"""The fields of sacct, with the widths and formats of Slurm's own."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from dataclasses import dataclass

from .records import BATCH_STEP, Job, Step, elapsed


@dataclass
class Row:
    job: Job
    step: Step | None = None
    unit: str = ""

    @property
    def steps(self) -> list[Step]:
        return [self.step] if self.step else self.job.steps

    @property
    def has_jobs_outcome(self) -> bool:
        """Slurm does not tell how the other steps ended."""
        if self.step is None or self.step.id == BATCH_STEP:
            return True
        return self.job["BatchFlag"] == "0" and self.job["Command"] != "" and len(self.job.steps) == 1

    @property
    def state(self) -> str:
        if self.step and self.step.end is None:
            return "RUNNING"
        if self.step and self.job.state in ("TIMEOUT", "CANCELLED") and self.has_jobs_outcome:
            return "CANCELLED"
        return self.job.state if self.has_jobs_outcome else ""

    @property
    def seconds(self) -> int:
        return elapsed(self.step.start, self.step.end) if self.step else elapsed(self.job.start, self.job.end)

    def size(self, count: int | None, usual_unit: str) -> str:
        unit = self.unit or usual_unit
        return "" if count is None else f"{count / 1024 ** (1 + 'KMGTP'.index(unit)):.2f}".removesuffix(".00") + unit

    @property
    def requested_memory(self) -> str:
        return self.size(self.job.memory_bytes, "M" if self.job.memory_bytes % 2**30 else "G")

    @property
    def resources(self) -> str:
        gpus = f"gres/gpu={self.job.gpus}," if self.job.gpus else ""
        return f"cpu={self.job.cpus},{gpus}mem={self.requested_memory},node={self.job.nodes}"


def duration(seconds: float) -> str:
    days, rest = divmod(int(seconds), 86_400)
    return (f"{days}-" if days else "") + time.strftime("%H:%M:%S", time.gmtime(rest))


def cpu_time(seconds: float) -> str:
    return f"{int(seconds // 60):02}:{seconds % 60:06.3f}" if 0 < seconds < 3600 else duration(seconds)


def moment(seconds: int | None) -> str:
    chosen = os.environ.get("SLURM_TIME_FORMAT", "")
    pattern = chosen if "%" in chosen else "%Y-%m-%dT%H:%M:%S"
    return "Unknown" if seconds is None else time.strftime(pattern, time.localtime(seconds))


def of_job(value: Callable[[Row], object]) -> Callable[[Row], object]:
    return lambda row: "" if row.step else value(row)


def _node_list(row: Row) -> str:
    return ",".join(row.step.nodes) if row.step else row.job["NodeList"] or "None assigned"


def _step_suffix(row: Row) -> str:
    return f".{row.step.id}" if row.step else ""


# A negative width aligns to the left.
COLUMNS: dict[str, tuple[int, Callable[[Row], object]]] = {
    "Account": (10, lambda row: row.job["Account"]),
    "AllocCPUS": (10, lambda row: row.job.cpus if row.job.has_started else 0),
    "AllocNodes": (10, lambda row: len(row.step.nodes) if row.step else row.job.nodes),
    "AllocTRES": (10, of_job(lambda row: row.resources if row.job.has_started else "")),
    "Cluster": (10, lambda row: "practice"),
    "Comment": (14, of_job(lambda row: row.job["Comment"])),
    "CPUTime": (10, lambda row: duration(row.seconds * row.job.cpus)),
    "Elapsed": (10, lambda row: duration(row.seconds)),
    "ElapsedRaw": (10, lambda row: row.seconds),
    "End": (19, lambda row: moment(row.step.end if row.step else row.job.end)),
    "ExitCode": (8, lambda row: row.job["ExitCode"] if row.has_jobs_outcome else ""),
    "JobID": (-12, lambda row: row.job.id + _step_suffix(row)),
    "JobIDRaw": (-12, lambda row: row.job["JobId"] + _step_suffix(row)),
    "JobName": (10, lambda row: row.step.name if row.step else row.job["JobName"]),
    "MaxRSS": (10, lambda row: row.size(row.step.peak_bytes if row.step else None, "K")),
    "NCPUS": (10, lambda row: row.job.cpus),
    "NNodes": (8, lambda row: len(row.step.nodes) if row.step else row.job.nodes),
    "NodeList": (15, _node_list),
    "NTasks": (8, lambda row: row.step.tasks if row.step else ""),
    "Partition": (10, of_job(lambda row: row.job["Partition"])),
    "QOS": (10, of_job(lambda row: row.job["QOS"])),
    "Reason": (22, of_job(lambda row: row.job["Reason"])),
    "ReqCPUS": (8, lambda row: row.job.cpus),
    "ReqMem": (10, of_job(lambda row: row.requested_memory)),
    "ReqTRES": (10, of_job(lambda row: row.resources)),
    "Start": (19, lambda row: moment(row.step.start if row.step else row.job.start)),
    "State": (10, lambda row: row.state),
    "Submit": (19, lambda row: moment(row.step.start if row.step else row.job.time("SubmitTime"))),
    "SystemCPU": (10, lambda row: cpu_time(sum(step.system_seconds for step in row.steps))),
    "Timelimit": (10, of_job(lambda row: row.job["TimeLimit"])),
    "TotalCPU": (10, lambda row: cpu_time(sum(step.user_seconds + step.system_seconds for step in row.steps))),
    "User": (9, of_job(lambda row: row.job.user)),
    "UserCPU": (10, lambda row: cpu_time(sum(step.user_seconds for step in row.steps))),
    "WorkDir": (20, of_job(lambda row: row.job["WorkDir"])),
}
