"""Compares the result that the script wrote with the mean loss over all the data."""

from __future__ import annotations

import sys
from pathlib import Path

RESULT = Path("result.txt")


def written_at() -> int | None:
    return RESULT.stat().st_mtime_ns if RESULT.exists() else None


earlier = written_at()


def facts(_script: dict) -> dict:
    if written_at() == earlier:
        return {"is_correct": False}
    task = sys.modules["task"]
    ratio = float(RESULT.read_text()) / task.mean_loss(task.make_model(), task.make_data())
    return {"is_correct": abs(ratio - 1) < 1e-4, "ratio_to_correct": ratio}
