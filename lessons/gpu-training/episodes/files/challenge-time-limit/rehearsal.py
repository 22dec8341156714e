"""Plays a time limit of 120 steps, so that you need not wait for one.

It does so only in a job that was submitted from this folder.
"""

import os
import select
import signal
import subprocess
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

WARNING, LIMIT = 110, 120

# Never signal a job that merely hosts Kindling, such as a desktop.
submitted_from = os.environ.get("SLURM_SUBMIT_DIR", "/")
IN_A_JOB = Path(submitted_from).resolve() == Path.cwd()

# Outside a job, every try starts afresh, and leaves nothing to send.
temporary = TemporaryDirectory()
FOLDER = Path("checkpoints" if IN_A_JOB else temporary.name)
FOLDER.mkdir(exist_ok=True)

steps_in_this_job = count(1)


def warn() -> None:
    """Has Slurm send its warning, and waits until that has come."""
    print("Rehearsal: Slurm is sending USR1", flush=True)
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer)
    job = os.environ["SLURM_JOB_ID"]
    command = ["scancel", "--batch", "--signal=USR1", job]
    subprocess.run(command, check=True)
    select.select([reader], [], [], 20)
    signal.set_wakeup_fd(-1)


def tick() -> None:
    """Counts one step against the limit."""
    steps = next(steps_in_this_job)
    if IN_A_JOB and steps == WARNING:
        warn()
    if IN_A_JOB and steps == LIMIT:
        raise SystemExit("Rehearsal: this job's time is up")
