"""The practice cluster on computers whose host name does not lead to 127.0.0.1. Each has namespaces of its own."""

import os
import subprocess

import pytest
from laptop import BUILD

JOB = """#!/bin/bash
#SBATCH --nodes=2 --gres=gpu:1 --time=1
srun hostname
salloc --quiet --immediate=30 srun echo allocated
srun --nodes=1 --ntasks=1 sh -c 'ss -Hltn | awk "{ print \\"listens\\", \\$4 }"'
"""


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("DESKTOP-7QK2", "127.0.1.1 DESKTOP-7QK2.localdomain DESKTOP-7QK2"),  # WSL and Debian
        ("pc12.lab.example", "192.0.2.12 pc12.lab.example pc12"),  # a lab's computer, or a container
        ("unlisted", ""),
    ],
)
def test_srun_works_and_everything_listens_on_loopback(tmp_path, name, entry):
    (tmp_path / "hosts").write_text(f"127.0.0.1 localhost\n{entry}\n")
    (tmp_path / "project").mkdir()
    (tmp_path / "project/job.sh").write_text(JOB)
    boot = f"""ip link set lo up; ip address add 192.0.2.12 dev lo; hostname {name}; mount --bind hosts /etc/hosts
        "$0" run project/job.sh --on cluster:practice"""
    namespaces = ["--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
    ended = subprocess.run(
        ["unshare", *namespaces, "bash", "-ec", boot, BUILD / "bin/kindling"],
        cwd=tmp_path,
        env={**os.environ, "KINDLING_HOME": str(tmp_path / "kindling")},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    lines = ended.stdout.splitlines()
    assert {"gpu01", "gpu02", "allocated"} <= set(lines)
    addresses = [line.split()[1].rpartition(":")[0] for line in lines if line.startswith("listens")]
    assert len(addresses) > 4 and set(addresses) == {"127.0.0.1"}  # the four daemons, and srun
