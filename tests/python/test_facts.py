import pytest
from conftest import TRAINING

CHECK = """\
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook
steps = []
register_optimizer_step_post_hook(lambda *_: steps.append(1))
def facts(script):
    found = {"steps": len(steps), "width": script["model"].in_features, "broken": float("nan")}
    script["step"](size=2**16)
    print("loss 0.001, test accuracy 99%")
    return found
"""


def run(kindling, check, ending=""):
    (kindling.folder / "kindling_check.py").write_text(check)
    script = kindling.folder / "train.py"
    script.write_text(TRAINING + "step(); step()\n" + ending)
    return kindling("run", script, "--on", "virtual:a100")


@pytest.mark.parametrize(("ending", "status"), [("", "succeeded"), ("1 / 0", "failed")])
def test_a_check_records_facts_and_leaves_the_run_alone(kindling, ending, status):
    result = run(kindling, CHECK, ending)
    assert result["facts"] == {"steps": 2, "width": 8, "broken": None}
    assert (result["status"], result["steps"]) == (status, 2)
    assert result["final_loss"] is None and result["test_accuracy"] is None


def test_a_check_that_fails_is_a_note(kindling):
    result = run(kindling, "def facts(script): return script['renamed']")
    assert (result["status"], result["facts"]) == ("succeeded", None)
    assert any("check could not finish: KeyError('renamed')" in note for note in result["notes"])
