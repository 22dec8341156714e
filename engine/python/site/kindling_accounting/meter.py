"""Samples the memory of running tasks, as Slurm does: the sum over a task's processes."""

from __future__ import annotations

import contextlib
import re
import time
from collections.abc import Iterator
from pathlib import Path

from . import folder

INTERVAL_SECONDS = 0.5


def statuses(process: str) -> Iterator[dict[str, str]]:
    """The fields of /proc/PID/status, for the process and its descendants."""
    with contextlib.suppress(OSError):  # it has ended
        yield dict(re.findall(r"^(\w+):\s+(\S+)", Path("/proc", process, "status").read_text(errors="replace"), re.M))
        for children in Path("/proc", process, "task").glob("*/children"):
            for child in children.read_text().split():
                yield from statuses(child)


def sample(process: str) -> tuple[str, int] | None:
    """The command and its bytes. One process's own peak also counts, so a peak between two samples is not missed."""
    tree = [status for status in statuses(process) if "VmRSS" in status]
    if not tree:
        return None
    return tree[0]["Name"], 1024 * max(sum(int(each["VmRSS"]) for each in tree), *(int(each["VmHWM"]) for each in tree))


def measure(peaks: dict[str, int]) -> None:
    for marker in (folder() / "running").iterdir():
        job, _, name = marker.name.partition(".")
        task = folder() / "tasks" / job / name
        found = sample(task.read_text().strip()) if task.exists() else None
        if found is None:
            marker.unlink()
            peaks.pop(marker.name, None)
        elif found[1] > peaks.get(marker.name, 0):
            peaks[marker.name] = found[1]
            draft = folder() / "draft"
            draft.write_text(f"{found[0]} {found[1]}")
            draft.replace(f"{task}.memory")


def main() -> None:
    peaks: dict[str, int] = {}
    while True:
        try:
            measure(peaks)
        except OSError as error:  # such as a full disk, which must not stop the cluster
            print(error, flush=True)
        time.sleep(INTERVAL_SECONDS)


if __name__ == "__main__":
    main()
