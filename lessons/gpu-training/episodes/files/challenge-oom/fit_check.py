"""A dry run has no values. So the script is run again, on the CPU, with a tiny job whose gradient is known."""

import contextlib
import io
import runpy
import sys
from collections.abc import Callable
from types import SimpleNamespace

import job_check
import torch
from torch.overrides import TorchFunctionMode


class StayOnCpu(TorchFunctionMode):
    def __torch_function__(
        self, function: Callable, types: tuple, args: tuple = (), kwargs: "dict | None" = None
    ) -> object:
        def on_cpu(value: object) -> object:
            return "cpu" if isinstance(value, (str, torch.device)) and str(value).startswith("cuda") else value

        if function is torch.Tensor.cuda:
            return args[0]
        return function(*map(on_cpu, args), **{name: on_cpu(value) for name, value in (kwargs or {}).items()})


def gradient_size(file: str) -> float:
    """Of the first step, as a multiple of the gradient of the batch's mean loss."""
    from torchvision.models import resnet152

    # With equal scores for two classes, and every label 0, the second bias has a gradient of one half.
    model = resnet152(num_classes=2, width_per_group=1, norm_layer=torch.nn.Identity)
    model.fc.weight.data.zero_()
    model.fc.bias.data.zero_()
    optimizer = torch.optim.SGD(model.parameters(), lr=0)
    sizes = []
    optimizer.register_step_pre_hook(lambda *_: sizes.append(2 * model.fc.bias.grad[1].item()))
    tiny = {
        "model": model,
        "optimizer": optimizer,
        "batches": lambda size: [(torch.zeros(size, 3, 2, 2), torch.zeros(size, dtype=torch.long))],
    }
    sys.modules["job"] = SimpleNamespace(**{**vars(sys.modules["job"]), **tiny})
    with StayOnCpu(), contextlib.redirect_stdout(io.StringIO()):
        runpy.run_path(file, run_name="__main__")
    return sizes[0]


def facts(script: dict) -> dict:
    found = job_check.facts(script)
    return {**found, "gradient_size": gradient_size(script["__file__"]) if found["samples_in_step"] else None}
