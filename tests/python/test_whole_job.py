"""Preflight of batch scripts."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import TRAINING

ROOT = Path(__file__).parents[2]
COURSE = {
    "first": "pass",
    "broken": "fail",
    "broken_solved": "pass",
    "forgot": "inconclusive",
    "forgot_solved": "pass",
    "compile": "inconclusive",
    "r_job": "inconclusive",
    **dict.fromkeys(["cpus", "cpus_solved", "seeds", "seeds_solved", "sweep", "sweep_solved", "two_nodes"], "pass"),
    **dict.fromkeys(["stage", "stage_solved"], "inconclusive"),  # they read what `tar` unpacks
}
FACTS = {
    "directives": "#SBATCH --partition=gpu",
    "gpu_request": "--gres=gpu:l40s:1",
    "two_gpu_request": "--gres=gpu:a100:2",
    "setup": "module load pytorch",
    "python": "python",
}
RANKS = """\
import argparse, os, torch
parser = argparse.ArgumentParser()
parser.add_argument("--size", type=int, default=1)
size = parser.parse_args().size
torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
torch.distributed.init_process_group("nccl")
torch.distributed.all_reduce(torch.ones(size, device="cuda"))
"""


def check(kindling, body, *arguments):
    return kindling("preflight", kindling.write("p/job.sh", "#!/bin/bash\n" + body), *arguments)


def test_the_program_gets_the_jobs_gpu_folder_and_variables_and_no_shell_line_runs(kindling):
    program = """
assert (os.getcwd()[-6:], sys.argv[1:], os.environ["MODE"]) == ("/p/src", ["--lr", "0.2"], "fast")
assert (os.environ["SLURM_CPUS_PER_TASK"], "T4" in torch.cuda.get_device_name()) == ("3", True)
assert open("prepared.txt").read() == "made"
step()
open("logs/a.txt", "w").close()
"""
    kindling.write("p/src/train.py", TRAINING + program)
    kindling.write("p/prepare.py", "with open('src/prepared.txt', 'w') as file: file.write('made')")
    body = """\
#SBATCH --gres=gpu:t4:1 -c 3 --array=1-2
touch ran
rates=(0.1 0.2 0.3)
python prepare.py
cd ~/on/the/cluster/src && mkdir -p logs
MODE=fast srun uv run python -u train.py \\
    --lr ${rates[$SLURM_ARRAY_TASK_ID]} | tee out
"""
    report = check(kindling, body)
    assert (report["verdict"], report["card"], report["reached_end"]) == ("pass", "t4", True), report
    assert sorted(file.name for file in (kindling.folder / "p").rglob("*")) == [
        "job.sh",
        "prepare.py",
        "src",
        "train.py",
    ]


@pytest.mark.parametrize(
    ("command", "verdict", "cause"),
    [
        ("torchrun --standalone --nproc_per_node=gpu train.py", "pass", None),
        ("srun -n2 bash -c 'LOCAL_RANK=$SLURM_LOCALID RANK=$SLURM_PROCID python train.py'", "pass", None),
        ("torchrun --nproc_per_node=2 train.py --size $((2000 * 1000 * 1000)) --sise 2", "fail", "bad-arguments"),
        ("python -m torch.distributed.launch --nproc_per_node=2 train.py", "fail", "bad-arguments"),
        ("torchrun --nproc_per_node=2 train.py --size 9000000000", "fail", "cuda-oom"),
        ("torchrun --nproc_per_node=4 train.py", "fail", "bad-batch-script"),
        ("torchrun --nproc_per_node=2 trian.py", "fail", "file-not-found"),
        ("torchrun --nproc_per_node=2 train.py --size $(cat size.txt)", "inconclusive", None),
        ("deepspeed --no_local_rank train.py --size 9000000000", "inconclusive", None),
        ("./a.out", "inconclusive", None),
    ],
)
def test_launchers_are_followed(kindling, command, verdict, cause):
    kindling.write("p/train.py", RANKS)
    report = check(kindling, f"#SBATCH --nodes=1 --gres=gpu:t4:2\n{command}\n")
    assert (report["verdict"], report["cause"]) == (verdict, cause), report


def test_the_directives_memory_is_checked(kindling):
    kindling.write("p/train.py", TRAINING + "data = torch.ones(200_000_000); step()")
    assert check(kindling, "#SBATCH -G 1 -c 2 --mem-per-cpu=300M\npython train.py\n")["cause"] == "host-oom"


@pytest.mark.parametrize("script", sorted(ROOT.glob("lessons/**/*.sbatch")), ids=lambda script: script.stem)
def test_each_batch_script_of_the_course_gets_a_verdict(kindling, script):
    folder = shutil.copytree(script.parent, kindling.folder / "p")
    (folder / script.name).write_text(
        re.sub(r"{{site\.(\w+)}}", lambda name: FACTS.get(name[1], ""), script.read_text())
    )
    report = kindling("preflight", folder / script.name, "--site", "practice")
    assert report["verdict"] == COURSE[script.stem], report


@pytest.mark.parametrize("site", sorted(file.stem for file in ROOT.glob("resources/sites/*.yaml")))
def test_each_sites_own_dialect_gets_a_verdict(kindling, site):
    assert "error" not in kindling("export", kindling.experiment, "-o", kindling.folder / "p", "--site", site)
    kindling.write("p/train.py", TRAINING + "step()")
    script = kindling.folder / "p/job.sh"
    script.write_text(script.read_text().replace("#SBATCH", "#SBATCH --account=course\n#SBATCH", 1))
    report = kindling("preflight", script, "--site", site)
    assert report["verdict"] == "pass", report
