"""Unmodified distributed scripts on several virtual GPUs."""

import re
import textwrap
import time
from pathlib import Path

import pytest
from conftest import TINY_GPT

CASES = Path(__file__).parents[1] / "cases/several-gpus"
DDP = """\
import os, torch, torch.distributed as dist
local_rank = int(os.environ["LOCAL_RANK"])
torch.cuda.set_device(local_rank)
dist.init_process_group("nccl")
model = torch.nn.ModuleList([torch.nn.Linear(8, 8)]).cuda()
model.forward = model[0].forward
model = torch.nn.parallel.DistributedDataParallel(model)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for step in range(3):
    loss = model(torch.ones(2, 8).cuda()).sum()
    loss.backward()
    optimizer.step()
dist.destroy_process_group()
"""
MISTAKES = {
    "a duplicate GPU": ("torch.cuda.set_device(local_rank)", "", "distributed-setup", "Duplicate GPU detected"),
    "an invalid ordinal": ("device(local_rank)", "device(local_rank + 1)", None, "invalid device ordinal"),
    "unused parameters": ("(8, 8)]", "(8, 8), torch.nn.Linear(1, 1)]", "ddp-unused-parameters", "finished reduction"),
    "a call that one rank skips": (
        "    optimizer.step()",
        "    optimizer.step()\n    if local_rank == 0: dist.all_reduce(loss)",
        "distributed-setup",
        r"Rank 0 waits in all_reduce\(1 of torch.float32\) at script.py:13. Rank 1 waits in .* at script.py:1[01]",
    ),
    "a rank that ends early": (
        "dist.destroy_process_group()",
        "if local_rank == 0: dist.barrier()",
        "distributed-setup",
        "Rank 0 waits in barrier at script.py:13. Rank 1 has ended",
    ),
    "an error on one rank": ("ones(2, 8)", "ones(2, 8 + local_rank)", "shape-mismatch", "cannot be multiplied"),
}


def log_of(run):
    return Path(run["directory"], "output.log").read_text()


def losses(kindling, *strategies, options=()):
    run = kindling("run", CASES / "train.py", "--on", "virtual:a100", *options, "--", *strategies)
    assert run["status"] == "succeeded", run["log"]
    return {name: float(loss) for name, loss in re.findall(r"(\w+) ends at (\S+)", log_of(run))}, run


@pytest.mark.parametrize(("gpus", "nodes"), [(2, 1), (2, 2)])
def test_every_strategy_gives_the_loss_of_one_process(kindling, gpus, nodes):
    alone, _ = losses(kindling, "plain", "batch_norm")
    strategies = ("ddp", "zero", "fsdp", "fully_shard", "hybrid", "tensor_parallel", "sync_batch_norm")
    spread, run = losses(kindling, *strategies, options=("--gpus", str(gpus), "--nodes", str(nodes)))
    expected = {**dict.fromkeys(strategies, alone["plain"]), "sync_batch_norm": alone["batch_norm"]}
    assert spread == pytest.approx(expected, rel=1e-5)
    assert [rank["rank"] for rank in run["ranks"]] == list(range(gpus * nodes))
    assert run["peak_allocated_bytes"] == max(rank["peak_allocated_bytes"] for rank in run["ranks"])


def test_sharded_memory_is_counted_by_kind(kindling):
    source = """
        import os, torch
        from torch.distributed.fsdp import fully_shard
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        torch.distributed.init_process_group("nccl")
        model = fully_shard(torch.nn.Linear(1024, 1024, bias=False).cuda())
        optimizer = torch.optim.Adam(model.parameters())
        for step in range(3):
            optimizer.zero_grad()
            model(torch.ones(2, 1024).cuda()).sum().backward()
            optimizer.step()
    """
    run = kindling.script(source, "--gpus", "2")
    shard = 1024 * 1024 * 4 // 2
    assert run["at_peak"]["optimizer"] == 2 * shard and run["at_peak"]["weights"] >= shard


def test_one_process_can_use_two_gpus(kindling):
    found, _ = losses(kindling, "plain", "data_parallel", "split", options=("--gpus", "2", "--launcher", "none"))
    assert list(found.values()) == pytest.approx([found["plain"]] * 3, rel=1e-5)


def test_every_collective_gives_the_right_values(kindling):
    run = kindling(
        "run", CASES / "collectives.py", "--on", "virtual:a100", "--gpus", "4", "--", kindling.folder / "saved"
    )
    assert run["status"] == "succeeded", run["log"]


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_fails_the_run_and_preflight_in_the_same_words(kindling, mistake):
    old, new, cause, words = MISTAKES[mistake]
    run = kindling.script(DDP.replace(old, new), "--gpus", "2")
    report = kindling("preflight", kindling.folder / "script.py", "--gpus", "2")
    assert (run["status"], report["verdict"]) == ("failed", "fail"), report
    assert run["cause"] == report["cause"] == (cause or run["cause"])
    for diagnosis in (run["diagnosis"], report):
        assert re.search(words, " ".join([diagnosis["detail"] or "", *diagnosis["evidence"]])), diagnosis


@pytest.mark.parametrize(("site", "verdict"), [("generic", "fail"), ("delftblue", "pass")])
def test_device_0_on_every_rank_needs_a_site_that_gives_each_task_its_gpu(kindling, site, verdict):
    source = DDP.replace('int(os.environ["LOCAL_RANK"])', '0; os.environ["RANK"] = os.environ["SLURM_PROCID"]')
    (kindling.folder / "script.py").write_text(source)
    report = kindling("preflight", kindling.folder / "script.py", "--gpus", "2", "--nodes", "2", "--site", site)
    assert report["verdict"] == verdict, report


@pytest.mark.parametrize(
    ("addition", "verdict"),
    [
        ("dist.all_gather_object([None] * 2, 'x' * (1 + 99 * local_rank))", "pass"),
        ("if local_rank == 0: open('made', 'w').close()\ndist.barrier(); open('made').close()", "pass"),
        ("dist.all_reduce(total := torch.tensor(local_rank).cuda()); assert total == 1", "inconclusive"),
    ],
)
def test_stand_ins_never_fail_a_correct_script(kindling, addition, verdict):
    (kindling.folder / "script.py").write_text(DDP.replace("dist.destroy_process_group()", addition))
    report = kindling("preflight", kindling.folder / "script.py", "--gpus", "2")
    assert report["verdict"] == verdict, report


def test_ranks_that_wait_for_each_other_are_named(kindling):
    run = kindling.script(
        DDP.replace("model = torch.nn.Mod", "dist.recv(torch.ones(1).cuda(), 1 - local_rank)\nmodel = torch.nn.Mod"),
        "--gpus",
        "2",
    )
    assert re.search(r"Rank 0 waits in recv.* at script.py:5. Rank 1 waits in recv", log_of(run))


def test_devices_are_told_apart(kindling):
    source = """
        import socket, subprocess, pytest, torch, torch.distributed as dist
        first, second = torch.ones(4, device="cuda:0"), torch.ones(1 << 20, device="cuda:1")
        assert [torch.cuda.memory_allocated(index) for index in range(3)] == [512, 4 << 20, 0]
        with pytest.raises(RuntimeError, match="found at least two devices, cuda:0 and cuda:1!"):
            first + second[:4]
        with pytest.raises(torch.OutOfMemoryError, match="GPU 2 has a total capacity"):
            torch.empty(1 << 40, device="cuda:2")
        query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
        used = subprocess.check_output(query).split()
        assert int(used[1]) > int(used[0]) > 0
        with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(dist.DistNetworkError, match="EADDRINUSE"):
            dist.init_process_group("nccl", f"tcp://localhost:{taken.getsockname()[1]}", rank=0, world_size=2)
        """
    run = kindling.script(source, "--gpus", "3", "--launcher", "none", "--dry")
    assert run["status"] == "succeeded", run["log"]


def test_nccl_takes_memory_outside_pytorchs_counters(kindling):
    outside = "torch.cuda.mem_get_info()[1] - torch.cuda.mem_get_info()[0] - torch.cuda.memory_reserved()"
    source = DDP.replace("dist.init", f"before = {outside}\ndist.init") + f"assert {outside} == 2 * before"
    assert kindling.script(source, "--gpus", "2")["status"] == "succeeded"


def test_ranks_that_all_touch_the_first_gpu_fill_it(kindling):
    source = DDP.replace(
        "model = torch.nn.Mod",
        """\
if local_rank == 1: dist.barrier()
kept = torch.empty(9 << 30, dtype=torch.uint8, device="cuda:0")
if local_rank == 0: dist.barrier()
model = torch.nn.Mod""",
    )
    run = kindling.script(source, "--gpus", "2", "--dry", on="virtual:t4")
    assert re.search(r"GPU 0 has .* Process \d+ has 9\.\d+ GiB memory in use", log_of(run))
    assert run["cause"].startswith("cuda-oom")


@pytest.mark.parametrize(
    "start",
    [
        "torch.multiprocessing.spawn(train, (torch.cuda.device_count(),), torch.cuda.device_count())",
        'train(int(os.environ["SLURM_PROCID"]), int(os.environ["SLURM_NTASKS"]))',
    ],
)
def test_the_source_chooses_the_launcher(kindling, start, unused_port):
    body = textwrap.indent("\n".join(DDP.splitlines()[2:]), "    ").replace(
        '"nccl"', '"nccl", rank=local_rank, world_size=size'
    )
    source = f"{DDP.splitlines()[0]}\nos.environ.update(MASTER_ADDR='localhost', MASTER_PORT='{unused_port}')\n"
    run = kindling.script(
        f"{source}def train(local_rank, size):\n{body}\nif __name__ == '__main__': {start}", "--gpus", "2"
    )
    assert (run["status"], run["steps"], len(run["ranks"])) == ("succeeded", 3, 2), run["log"]
    report = kindling("preflight", kindling.folder / "script.py", "--gpus", "2")
    assert (report["verdict"], report["total_steps"], report["warnings"]) == ("pass", 3, [])


def test_cancelling_ends_every_rank(kindling):
    source = DDP + "import time\nprint(f'process {os.getpid()} ', flush=True)\ntime.sleep(600)"
    run = kindling.script(source, "--gpus", "2", "--detach")
    log = Path(run["directory"], "output.log")
    while len(processes := re.findall(r"process (\d+)", log.read_text() if log.exists() else "")) < 2:
        assert kindling("runs")["runs"][0]["status"] in ("queued", "running")
        time.sleep(0.5)
    assert kindling("cancel", run["id"])["status"] == "cancelled"
    for _ in range(100):
        running = [file for process in processes for file in Path("/proc").glob(f"{process}/fd/1")]
        if not running:
            break
        time.sleep(0.1)
    assert running == []


def test_gpus_that_would_be_idle_get_a_warning(kindling):
    run = kindling.script("import torch\ntorch.ones(1).cuda()", "--gpus", "2")
    report = kindling("preflight", kindling.folder / "script.py", "--gpus", "2")
    assert "would use only one" in run["notes"][0] and "would use only one" in report["warnings"][0]


@pytest.mark.parametrize(("zero", "published"), [(False, [335, 656, 992, 1697]), (True, [335, 656, 992, 1361])])
def test_memory_is_that_of_pytorchs_zero_recipe(kindling, zero, published):
    source = f"""
        import os, torch, torch.distributed as dist
        from torch.distributed.optim import ZeroRedundancyOptimizer
        rank = int(os.environ["LOCAL_RANK"])
        dist.init_process_group("gloo")
        peaks = []
        def note():
            peaks.append(torch.cuda.max_memory_allocated(rank) // 10**6)
        model = torch.nn.Sequential(*[torch.nn.Linear(2000, 2000).to(rank) for _ in range(20)])
        note()
        model = torch.nn.parallel.DistributedDataParallel(model, device_ids=[rank])
        note()
        if {zero}:
            optimizer = ZeroRedundancyOptimizer(model.parameters(), torch.optim.Adam, lr=0.01, foreach=False)
        else:
            optimizer = torch.optim.Adam(model.parameters(), lr=0.01, foreach=False)
        torch.nn.functional.mse_loss(model(torch.randn(20, 2000).to(rank)), torch.randn(20, 2000).to(rank)).backward()
        note()
        optimizer.step()
        note()
        if rank == 0:
            print("peaks", *peaks)
        """
    run = kindling.script(source, "--gpus", "2", "--dry", on="virtual:v100")
    assert [int(peak) for peak in re.search("peaks (.*)", log_of(run))[1].split()] == pytest.approx(published, rel=0.02)


def test_an_experiment_on_two_gpus_stops_resumes_and_ends_as_on_one(kindling):
    settings = TINY_GPT + " batch_size=4 accumulation_steps=2 steps=8"
    stopped = kindling.run(settings, "--gpus", "2", "--stop-after", "3")
    assert (stopped["status"], stopped["steps"]) == ("stopped", 3), stopped["log"]
    run = kindling("resume", stopped["id"])
    assert (run["status"], run["steps"], len(run["ranks"])) == ("succeeded", 8, 2), run["log"]
    assert run["final_loss"] == pytest.approx(kindling.run(settings)["final_loss"], rel=1e-5)
    assert "multiple of 3" in kindling.run(settings, "--gpus", "3")["error"]["message"]


def test_communication_limits_a_wide_model_with_a_small_batch(kindling):
    report = kindling(
        "preflight", kindling.experiment, "--gpus", "4", "--nodes", "2", overrides="model=wide-mlp batch_size=64"
    )
    assert (report["verdict"], report["bottleneck"]) == ("pass", "communication")


def test_fit_shards_a_model_that_one_gpu_cannot_hold(kindling):
    (kindling.folder / "big.py").write_text(
        textwrap.dedent("""
        import torch
        with torch.device("cuda"):
            model = torch.nn.Sequential(*[torch.nn.Linear(8192, 8192) for _ in range(16)])
        model.to("cuda")
        optimizer = torch.optim.Adam(model.parameters())
        for _ in range(9):
            model(torch.ones(2, 8192).cuda()).sum().backward()
            optimizer.step()
            optimizer.zero_grad()
        """)
    )
    report = kindling("fit", kindling.folder / "big.py", "--card", "t4")
    shard = report["fixes"][-1]
    assert (report["fits"], shard["id"], shard["fits"], shard["changes"]["gpus"]) == (False, "shard", True, 2), shard
