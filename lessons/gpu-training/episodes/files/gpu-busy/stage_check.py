"""Records where read_files.py, which the student does not edit, found its pictures."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any


def facts(script: dict) -> dict[str, Any]:
    return {
        "files": len(script["files"]),
        "is_local": not script["is_shared"],
        "unpacked_on_shared_disk": Path(os.environ.get("SLURM_SUBMIT_DIR", "."), "pictures").exists(),
    }
