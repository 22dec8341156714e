"""Jobs and their steps, from Slurm while it knows them, and from the files afterwards."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from . import folder

BATCH_STEP = "batch"


@dataclass
class Step:
    id: str
    name: str
    start: int
    end: int | None
    nodes: list[str]
    tasks: int
    peak_bytes: int | None  # of the largest task; None if the step was too short to be sampled
    total_bytes: int
    user_seconds: float
    system_seconds: float


@dataclass
class Job:
    fields: dict[str, str]  # as `scontrol show job` names them, with times in seconds since 1970
    steps: list[Step] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "").replace("(null)", "")

    def time(self, name: str) -> int | None:
        return int(self[name]) if self[name].isdecimal() else None

    @property
    def id(self) -> str:
        task = self["ArrayTaskId"]
        return self["JobId"] if not task else f"{self['ArrayJobId']}_{task if task.isdecimal() else f'[{task}]'}"

    @property
    def user(self) -> str:
        return self["UserId"].partition("(")[0]

    @property
    def state(self) -> str:
        return self["JobState"]

    @property
    def is_active(self) -> bool:
        return self.state in ("PENDING", "RUNNING", "SUSPENDED", "COMPLETING", "CONFIGURING")

    @property
    def has_started(self) -> bool:
        return self.state != "PENDING" and bool(self["NodeList"])

    @property
    def start(self) -> int | None:
        return self.time("StartTime") if self.has_started else None

    @property
    def end(self) -> int | None:
        return None if self.is_active else self.time("EndTime")

    @property
    def cpus(self) -> int:
        return int(self["NumCPUs"].partition("-")[0] or 0)

    @property
    def nodes(self) -> int:
        return int(self["NumNodes"].partition("-")[0] or 0)

    @property
    def memory_bytes(self) -> int:
        found = re.search(r"mem=([\d.]+)([KMGT])", self["TRES"] or self["AllocTRES"] or self["ReqTRES"])
        return round(float(found[1]) * 1024 ** (1 + "KMGT".index(found[2]))) if found else 0

    @property
    def gpus(self) -> int:
        tasks = int(self["NumTasks"]) if self["NumTasks"].isdecimal() else 1
        for name, times in (("TresPerJob", 1), ("TresPerNode", self.nodes), ("TresPerTask", tasks)):
            if found := re.search(r"gpu(?::[^,]*?)??(?:[:=](\d+))?(?:,|$)", self[name]):
                return int(found[1] or 1) * times
        return 0


def elapsed(start: int | None, end: int | None) -> int:
    return 0 if start is None else max(0, (end or int(time.time())) - start)


def parse_job(text: str) -> Job:
    """A name or a path may hold spaces and equals signs, but each of those ends its line."""
    fields: dict[str, str] = {}
    for line in text.splitlines():
        whole = re.search(r"\b(JobName|WorkDir|Command|Comment|StdOut|StdErr)=(.*)", line)
        for name, value in re.findall(r"(\S+?)=(\S*)", line[: whole.start()] if whole else line):
            fields.setdefault(name, value)
        if whole:
            fields.setdefault(whole[1], whole[2])
    return Job(fields)


def read_step(identifier: str, tasks: list[Path]) -> Step:
    memories = [text.split() for task in tasks if (text := _read(Path(f"{task}.memory")))]
    ends = [Path(f"{task}.cpu") for task in tasks if _read(Path(f"{task}.cpu"))]
    ticks: dict[str, list[int]] = {}
    for end in ends:  # the last task to end on a node has that node's total
        node = end.name.split(".")[1]
        ticks[node] = max(ticks.get(node, []), [int(word) for word in _read(end).split()])
    user, system = (sum(each[part] for each in ticks.values()) / os.sysconf("SC_CLK_TCK") for part in (0, 1))
    return Step(
        id=identifier,
        name=BATCH_STEP if identifier == BATCH_STEP else memories[0][0] if memories else "",
        start=int(min(task.stat().st_mtime for task in tasks)),
        end=int(max(end.stat().st_mtime for end in ends)) if len(ends) == len(tasks) else None,
        nodes=sorted({task.name.split(".")[1] for task in tasks}),
        tasks=len(tasks),
        peak_bytes=max((int(memory[-1]) for memory in memories), default=None),
        total_bytes=sum(int(memory[-1]) for memory in memories),
        user_seconds=user,
        system_seconds=system,
    )


def read_steps(job: Job) -> list[Step]:
    """After a requeue, a file may be from another start of the job."""
    tasks: dict[str, list[Path]] = {}
    for file in (folder() / "tasks" / job["JobId"]).glob("*[0-9]") if job.start else ():
        if (job.start or 0) - 1 <= file.stat().st_mtime <= (job.end or time.time()) + 1:
            tasks.setdefault(file.name.partition(".")[0], []).append(file)
    steps = [read_step(identifier, files) for identifier, files in tasks.items()]
    for step in steps:
        step.end = step.end or job.end
    return sorted(steps, key=lambda step: int(step.id) if step.id.isdecimal() else -1)


def all_jobs() -> list[Job]:
    """In the order of their ids. A job that was requeued has an entry for each start."""
    shown = subprocess.run(
        ["scontrol", "show", "job"],
        env={**os.environ, "SLURM_TIME_FORMAT": "%s"},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if shown.returncode != 0:
        sys.exit(shown.stderr.strip())
    ended = [parse_job(_read(file)) for file in (folder() / "jobs").glob("*[0-9]")]
    recorded = {(job["JobId"], job["Restarts"]) for job in ended if job.state != "REQUEUED"}
    known = [parse_job(text) for text in re.split(r"\n(?=JobId=)", shown.stdout)]
    jobs = [job for job in ended + [job for job in known if (job["JobId"], job["Restarts"]) not in recorded] if job.id]
    return sorted(
        jobs,
        key=lambda job: (int(job["ArrayJobId"] or job["JobId"]), job.time("ArrayTaskId") or 0, job.end or sys.maxsize),
    )


def matches(job: Job, wanted: str) -> bool:
    return wanted.partition(".")[0] in (job["JobId"], job["ArrayJobId"], job.id)


def _read(file: Path) -> str:
    return file.read_text(errors="replace") if file.exists() else ""
