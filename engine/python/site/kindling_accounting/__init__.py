"""Accounting for the practice cluster: `sacct` and `seff`, which at a real site need slurmdbd and a database.

Slurm's scripts and the meter write these files in the folder KINDLING_ACCOUNTING:

    jobs/JOB.END               `scontrol show job` when the job ended
    tasks/JOB/STEP.NODE.TASK   the task's process id, when it starts
    tasks/JOB/*.memory         its command and its largest resident size in bytes
    tasks/JOB/*.cpu            when it ends, the clock ticks of the step's ended tasks on that node: user and system
    running/JOB.STEP.NODE.TASK tells the meter of a task
"""

import os
from pathlib import Path


def folder() -> Path:
    return Path(os.environ["KINDLING_ACCOUNTING"])
