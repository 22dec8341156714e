"""The practice cluster's sacct and seff, against jobs whose use of memory and CPU is known."""

import re
import sys

import pytest
from laptop import Laptop, wait_for

WORK = f"""{sys.executable} -c 'import time
held = b"x" * (300 << 20)
while time.process_time() < 2: pass
time.sleep(2)'"""


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    laptop = Laptop(tmp_path_factory.mktemp("accounting"))
    assert laptop("practice", "up")["exit"] == 0
    (laptop.data / "practice/home/work.sh").write_text(f"#!/bin/sh\n{WORK}\nexit 3\n")
    yield laptop
    laptop("practice", "down")


def shell(owner, command):
    return owner("practice", "shell", "--", command)["output"]


def rows(owner, job, fields, *options):
    return [
        line.split("|") for line in shell(owner, f"sacct -nP -j {job} -o {fields} {' '.join(options)}").splitlines()
    ]


def ended(owner, options):
    job = shell(owner, f"sbatch --parsable {options}").strip()
    wait_for(lambda: not shell(owner, f"squeue -h -j {job}"), pause=0.5)
    return job


def test_a_jobs_outcome_memory_and_cpu_time_outlast_the_cluster(owner):
    job = ended(owner, "-J 'my job=1' -c 2 --mem=1G --gres=gpu:a100:2 work.sh")
    assert owner("practice", "down")["exit"] == owner("practice", "up")["exit"] == 0

    whole, batch = rows(owner, job, "jobid,jobname,state,exitcode,reqmem,alloctres,maxrss,totalcpu,elapsedraw")
    assert whole[:7] == [job, "my job=1", "FAILED", "3:0", "1G", "cpu=2,gres/gpu=2,mem=1G,node=1", ""]
    assert batch[:4] == [f"{job}.batch", "batch", "FAILED", "3:0"]
    assert 300 <= int(batch[6].removesuffix("K")) / 1024 <= 330
    assert re.fullmatch(r"00:02\.\d{3}", whole[7]) and int(whole[8]) >= 4

    report = shell(owner, f"seff {job}")
    assert "State: FAILED (exit code 3)" in report and "Cores per node: 2" in report
    assert 29 <= float(re.search(r"Memory Efficiency: ([\d.]+)% of 1.00 GB", report)[1]) <= 33
    assert 0 < float(re.search(r"CPU Efficiency: ([\d.]+)%", report)[1]) <= 35


def test_steps_arrays_and_jobs_that_never_started(owner):
    steps = ended(owner, "-N 2 --wrap 'srun hostname >nodes'")
    assert sorted(shell(owner, "cat nodes; hostname").split()) == ["gpu01", "gpu02", "login01"]
    assert rows(owner, steps, "jobid,nnodes") == [[steps, "2"], [f"{steps}.batch", "1"], [f"{steps}.0", "2"]]

    array = ended(owner, "--array=1-2 --wrap 'exit $((SLURM_ARRAY_TASK_ID - 1))'")
    assert rows(owner, array, "jobid,state", "-X") == [[f"{array}_1", "COMPLETED"], [f"{array}_2", "FAILED"]]
    assert rows(owner, array, "jobid", "-X", "-s F") == [[f"{array}_2"]]

    held = shell(owner, "sbatch --parsable --hold --wrap true").strip()
    assert rows(owner, held, "state,start,nodelist") == [["PENDING", "Unknown", "None assigned"]]
    shell(owner, f"scancel {held}")
    assert rows(owner, held, "state,elapsed") == [["CANCELLED", "00:00:00"]]


def test_the_table_has_slurms_layout_and_mistakes_are_named(owner):
    job = ended(owner, "-J a-rather-long-name --wrap true")
    assert shell(owner, f"sacct -X -j {job} --format=JobID,JobName,State%12").splitlines() == [
        "JobID           JobName        State ",
        "------------ ---------- ------------ ",
        f"{job:<12} a-rather-+    COMPLETED ",
    ]
    assert 'Invalid field requested: "Colour"' in shell(owner, "sacct -o Colour")
    assert "Job not found" in shell(owner, "seff 99999")
