"""Runs anywhere.py with the GPU hidden, and then with it."""

import os
import runpy
import subprocess
import sys

from torch.optim.optimizer import register_optimizer_step_post_hook

if "--hidden" not in sys.argv:
    print("Without a GPU:", flush=True)
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, __file__, "--hidden"]
    if subprocess.run(command, env=hidden).returncode != 0:
        sys.exit(1)
    print("With a GPU:", flush=True)

steps = []
register_optimizer_step_post_hook(lambda *_: steps.append(1))
try:
    runpy.run_path("anywhere.py", run_name="__main__")
except SystemExit as request:
    if request.code:
        raise
if len(steps) < 50:
    sys.exit(f"It took {len(steps)} of its 50 training steps.")
