"""The practice cluster's seff: how much of its CPUs and its memory a job used."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator

from .columns import duration
from .records import Job, all_jobs, elapsed, matches, read_steps


def size(count: float) -> str:
    return f"{count / 2**30:.2f} GB" if count >= 2**30 else f"{count / 2**20:.2f} MB"


def report(job: Job) -> Iterator[str]:
    yield f"Job ID: {job['JobId']}"
    if job["ArrayJobId"]:
        yield f"Array Job ID: {job.id}"
    yield "Cluster: practice"
    yield f"User/Group: {job.user}/{job['GroupId'].partition('(')[0]}"
    yield f"State: {job.state}" + ("" if job.is_active else f" (exit code {job['ExitCode'].partition(':')[0]})")
    yield "Cores: 1" if job.cpus == 1 else f"Nodes: {job.nodes}\nCores per node: {job.cpus // job.nodes}"
    if not job.has_started:
        yield f"Efficiency not available for jobs in the {job.state} state."
        return
    steps, seconds = read_steps(job), elapsed(job.start, job.end)
    used, available = sum(step.user_seconds + step.system_seconds for step in steps), seconds * job.cpus
    yield f"CPU Utilized: {duration(round(used))}"
    yield f"CPU Efficiency: {used / available if available else 0:.2%} of {duration(available)} core-walltime"
    yield f"Job Wall-clock time: {duration(seconds)}"
    if peak := max((step.total_bytes for step in steps), default=0):
        yield f"Memory Utilized: {size(peak)}"
        yield f"Memory Efficiency: {peak / job.memory_bytes:.2%} of {size(job.memory_bytes)}"
    else:
        yield "Memory Utilized: not measured, because the job was too short"
    if job.is_active:
        yield "WARNING: Efficiency statistics may be misleading for RUNNING jobs."


def main() -> None:
    parser = argparse.ArgumentParser(prog="seff", description=__doc__)
    parser.add_argument("job", help="the job's id")
    wanted = parser.parse_args().job
    jobs = [job for job in all_jobs() if matches(job, wanted)]
    if not jobs:
        sys.exit("Job not found.")
    print(*report(jobs[-1]), sep="\n")


if __name__ == "__main__":
    main()
