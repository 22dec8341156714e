import ast
import json
import os
import subprocess
import sys
from pathlib import Path

from conftest import BUILD

LOOP = """
    import torch
    model = torch.nn.Linear(8, 2).to("cuda" if torch.cuda.is_available() else "cpu")
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for step in range(3):
        optimizer.zero_grad()
        model(torch.ones(4, 8, device=model.weight.device)).sum().backward()
        optimizer.step()
        print(f"Epoch 1 | val_loss: 9 | Loss: {step}.5e-1")
"""


def test_reads_steps_and_the_printed_loss(kindling):
    run = kindling.script(LOOP + "    print('Test accuracy: 87.5%')")
    assert (run["status"], run["steps"], run["parameters"]) == ("succeeded", 3, 18)
    assert (run["final_loss"], run["test_accuracy"]) == (0.25, 0.875)
    assert run["device"]["card"] == "l40s"
    assert sum(run["at_peak"].values()) == run["peak_allocated_bytes"]


def test_a_step_is_traced_whole_or_not_at_all(kindling):
    slow = LOOP.replace("import torch", "import time, torch").replace("range(3)", "range(4)")
    run = kindling.script(slow.replace("optimizer.step()", "time.sleep(2.1 * (step == 2)); optimizer.step()"))
    phases = {}
    for event in map(json.loads, Path(run["directory"], "events.jsonl").read_text().splitlines()):
        if event.get("traced"):
            phases.setdefault(event["step"], set()).add(event["phase"])
    assert phases[4] == {"forward", "backward", "step"}
    assert all(seen == phases[4] for seen in phases.values())


def test_watching_keeps_nothing_alive(kindling):
    run = kindling.script(LOOP + "    del model, optimizer\n    print('left', torch.cuda.memory_allocated())")
    assert f"left {2 * 8_519_680}\n" in run["log"]  # cuBLAS's two workspaces


def test_on_the_cpu_there_is_no_gpu(kindling):
    run = kindling.script(LOOP, on="cpu")
    assert run["device"]["kind"] == "cpu"
    assert run["peak_allocated_bytes"] is None


def test_a_script_sees_what_python_would_show_it(kindling):
    (kindling.folder / "sibling.py").write_text("VALUE = 7\n")
    source = "import sys, sibling\nprint(__name__, sys.argv[1:], sibling.VALUE, 'torch' in sys.modules)\nint('x')"
    run = kindling.script(source, "--", "-a", "b c")
    assert "__main__ ['-a', 'b c'] 7 False" in run["log"]
    assert (run["status"], run["cause"]) == ("failed", "python-error")
    assert "kindling_probe" not in run["log"]


def test_reads_a_loss_that_is_logged_now_and_then(kindling):
    source = """
        import logging, torch
        logging.basicConfig(level="INFO")
        frozen, weight = torch.nn.Linear(512, 512, bias=False).cuda(), torch.ones(1, device="cuda", requires_grad=True)
        optimizer = torch.optim.SGD([weight], lr=0.1)
        for step in range(1, 8):
            weight.backward()
            if step % 3 == 0:
                logging.info({"step": step, "train_loss": step / 8})
            optimizer.step()
            print("Test set: Average loss: 9.5")
    """
    run = kindling.script(source)
    events = map(json.loads, Path(run["directory"], "events.jsonl").read_text().splitlines())
    assert {event["step"]: event["loss"] for event in events if "loss" in event} == {3: 0.375, 6: 0.75}
    assert run["final_loss"] == 0.75
    assert run["at_peak"]["weights"] == 512 * 512 * 4 + 512


def test_it_is_written_for_old_pythons():
    ast.parse((BUILD / "share/kindling/python/kindling_probe.py").read_text(), feature_version=(3, 6))


def test_its_own_fault_never_fails_the_script(kindling):
    (kindling.folder / "job.py").write_text("if True:" + LOOP)
    probe = BUILD / "share/kindling/python/kindling_probe.py"
    command = [sys.executable, probe, "/no/such/folder/events.jsonl", kindling.folder / "job.py"]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ)
    assert result.returncode == 0
    assert result.stdout.count("Loss") == 3
    assert result.stderr.count("probe has stopped reporting") == 1
