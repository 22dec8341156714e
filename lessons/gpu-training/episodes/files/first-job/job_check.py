import os
import shutil
import subprocess

from observer import Observer

seen = Observer()


def time_limit() -> str:
    if shutil.which("squeue"):
        command = ["squeue", "--noheader", "--format=%l", "--job", os.environ["SLURM_JOB_ID"]]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    seconds = int(os.environ["SLURM_JOB_END_TIME"]) - int(os.environ["SLURM_JOB_START_TIME"])  # in a container
    return f"{seconds // 60}:00"


def facts(script: dict) -> dict:
    return {
        **seen.facts(),
        "job_name": os.environ["SLURM_JOB_NAME"],
        "has_five_minutes": time_limit() == "5:00",
        "was_given_gpu": any(os.environ.get(name) for name in ("SLURM_JOB_GPUS", "SLURM_STEP_GPUS")),
    }
