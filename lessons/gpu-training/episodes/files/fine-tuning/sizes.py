"""The shape of a 7B model."""

import argparse

import torch
from gpt import Size

parser = argparse.ArgumentParser()
parser.add_argument("--shrink-to-gpu", action="store_true")

# On a real GPU of less than 40 GiB, the job shrinks in proportion.
scale = 1.0
if parser.parse_args().shrink_to_gpu:
    memory = torch.cuda.get_device_properties(0).total_memory
    scale = min(1.0, memory / (40 * 2**30)) ** 0.5

SEVEN_B = Size(
    blocks=32,
    width=64 * int(64 * scale),
    vocabulary=64 * int(500 * scale),
    length=64 * int(32 * scale),
)
