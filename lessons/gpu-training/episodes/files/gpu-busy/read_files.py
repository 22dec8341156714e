"""Reads a folder of pictures three times, as three epochs would.

A pause stands for a busy shared disk. It applies to each file in
your home folder, or in the folder that the job was submitted from.
"""

import os
import sys
import time
from pathlib import Path

import torch

folder = Path(sys.argv[1]).resolve()
shared = [Path.home(), Path(os.environ.get("SLURM_SUBMIT_DIR", "."))]
is_shared = any(folder.is_relative_to(p.resolve()) for p in shared)
files = sorted(folder.glob("*.raw"))
if not files:
    sys.exit(f"There are no pictures in {folder}")

for epoch in range(1, 4):
    start = time.perf_counter()
    pictures = []
    for file in files:
        if is_shared:
            time.sleep(0.002)
        pictures.append(list(file.read_bytes()))
    seconds = time.perf_counter() - start
    print(f"epoch {epoch}: {len(files)} files in {seconds:.3f} s")
    torch.tensor(pictures).to("cuda")
