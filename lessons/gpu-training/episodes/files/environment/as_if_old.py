"""Runs scaled.py without the scaler's names from PyTorch 2.3."""

import runpy
import warnings

import torch

vars(torch).pop("GradScaler", None)
vars(torch.amp).pop("GradScaler", None)
# The older name was not yet deprecated then.
warnings.simplefilter("ignore", FutureWarning)

runpy.run_path("scaled.py", run_name="__main__")
