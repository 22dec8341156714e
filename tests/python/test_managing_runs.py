"""What a run keeps of a script's results, and renaming, deleting and restoring it."""

import os
import time
from pathlib import Path

from conftest import BUILD

SCRIPT = """\
import os, sys
os.makedirs("plots", exist_ok=True)
open("plots/result.txt", "w").write(sys.argv[1])
for epoch in (1, 2, 3):
    print(f"epoch {epoch} accuracy: {epoch / 4}")
"""


def run_script(kindling, word="a"):
    return kindling("run", kindling.write("project/train.py", SCRIPT), "--on", "cpu", "--", word)


def listed(kindling):
    return {run["id"]: run for run in kindling("runs")["runs"]}


def test_each_run_keeps_what_it_wrote_and_printed(kindling):
    os.utime(kindling.write("project/data.txt", "older than the run"), (0, 0))
    runs = {word: run_script(kindling, word) for word in ("first", "second")}
    for word, run in runs.items():
        assert run["outputs"] == [{"path": "plots/result.txt", "bytes": len(word), "location": None}]
        assert Path(run["directory"], "outputs/plots/result.txt").read_text() == word
        assert run["metrics"] == {"accuracy": 0.75}


def test_a_run_keeps_its_name_and_note_in_the_trash(kindling):
    run, other = run_script(kindling)["id"], run_script(kindling)["id"]
    assert kindling("rename", run, "best so far", "--note", "line one\nline two")["title"] == "best so far"
    assert kindling("rename", run, " ")["error"]["kind"] == "input"
    assert kindling("delete", run, "no-such-run")["error"]["kind"] == "not-found"
    assert kindling("delete", run)["deleted"] == [run]
    assert list(listed(kindling)) == [other]
    assert kindling("restore", other)["error"]["kind"] == "not-found"

    assert kindling("restore", run)["restored"] == [run]
    back = kindling("rename", run, "best")
    assert (back["title"], back["annotation"]) == ("best", "line one\nline two")
    assert Path(back["directory"], "outputs/plots/result.txt").exists()


def test_the_trash_keeps_a_run_for_thirty_days(kindling):
    runs = {days: run_script(kindling)["id"] for days in (31, 29, 0)}
    trash = kindling.folder / "home/runs/.trash"
    for days, run in runs.items():
        kindling("delete", run)
        os.utime(trash / run / ".deleted", (time.time() - days * 86400,) * 2)
    assert {folder.name for folder in trash.iterdir()} == {runs[29], runs[0]}


def test_a_running_run_is_not_deleted(kindling):
    ended = run_script(kindling)["id"]
    source = f"""
        import json, subprocess
        command = [{str(BUILD / "bin/kindling")!r}]
        own = json.loads(subprocess.check_output(command + ["runs", "--json"]))["runs"][0]["id"]
        subprocess.run(command + ["rename", own, "renamed while it ran"])
        subprocess.run(command + ["delete", {ended!r}, own])
    """
    run = kindling.script(source, on="cpu")
    assert "has not ended, so nothing was deleted" in run["log"]
    assert len(listed(kindling)) == 2
    assert listed(kindling)[run["id"]]["title"] == "renamed while it ran"
