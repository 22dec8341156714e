"""Runs PyTorch's own catalogue of operators and modules on the virtual GPU, forward and backward, against the CPU.

`./dev bench coverage` runs it as a script, with and without --dry. The catalogue needs `expecttest`.
"""

import collections
import copy
import itertools
import json
import sys
import warnings

import torch
from torch.utils._pytree import tree_leaves, tree_map

SAMPLES = 4
VERDICTS = ("limit", "guessed", "same")
SHAPES_ONLY = bool(torch.cuda.virtual_gpu.settings["dry"])
READS_UNSET_MEMORY = ("empty", "new_empty", "resize", "as_strided.partial_views")


def on(device, value):
    moved = {}

    def move(leaf):
        if isinstance(leaf, torch.Tensor):
            return moved.setdefault(id(leaf), leaf.detach().to(device, copy=True).requires_grad_(leaf.requires_grad))
        return device if isinstance(leaf, str | torch.device) and str(leaf).startswith("cuda") else leaf

    return tree_map(move, value)


def results_and_gradients(function, arguments, options, parameters=()):
    outputs = [leaf for leaf in tree_leaves(function(*arguments, **options)) if isinstance(leaf, torch.Tensor)]
    inputs = [leaf for leaf in (*tree_leaves((arguments, options)), *parameters) if getattr(leaf, "requires_grad", 0)]
    differentiable = [output for output in outputs if output.requires_grad and not output.is_sparse]
    if not (inputs and differentiable):
        return outputs
    total = sum(output.abs().sum() if output.is_complex() else output.sum() for output in differentiable)
    return outputs + [found for found in torch.autograd.grad(total, inputs, allow_unused=True) if found is not None]


def compare(on_cpu, on_gpu, values):
    try:
        expected = on_cpu()
    except Exception:
        return None  # nothing to compare with
    try:
        guesses = torch.cuda.virtual_gpu.counters()["made_up"]["shapes"]
        actual = [tensor.detach().cpu() for tensor in on_gpu()]
        if torch.cuda.virtual_gpu.counters()["made_up"]["shapes"] > guesses:
            return "guessed"
        # Outside training, the CPU's batch norm returns empty statistics where CUDA's returns them whole.
        assert all(
            got.shape == wanted.shape or wanted.shape == (0,) for got, wanted in zip(actual, expected, strict=True)
        )
        if values and not SHAPES_ONLY:
            torch.testing.assert_close(actual, on("cpu", expected), rtol=1e-3, atol=1e-4, equal_nan=True)
    except Exception as error:
        return "limit" if "its own limit" in str(error) else f"{type(error).__name__}: {str(error)[:150]}"
    return "same"


def operator_outcomes(op):
    dtypes = op.supported_dtypes("cpu") & op.supported_dtypes("cuda")
    dtype = next((dtype for dtype in (torch.float32, torch.int64, torch.complex64) if dtype in dtypes), None)
    if dtype is None:
        return
    backward = op.supports_autograd and dtype in op.supported_backward_dtypes("cpu")
    for sample in itertools.islice(op.sample_inputs("cuda", dtype, requires_grad=backward), SAMPLES):
        call = ((sample.input, *sample.args), sample.kwargs)
        state = torch.cuda.get_rng_state()
        try:
            torch.manual_seed(0)
            op(*on("cpu", call)[0], **on("cpu", call)[1])
        except Exception:
            continue
        is_random = torch.initial_seed() != 0 or not torch.equal(
            torch.get_rng_state(), torch.manual_seed(0).get_state()
        )
        torch.cuda.set_rng_state(state)
        yield compare(
            lambda call=call: results_and_gradients(op, *on("cpu", call)),
            lambda call=call: results_and_gradients(op, *call),
            values=not is_random and not op.full_name.startswith(READS_UNSET_MEMORY),
        )


def module_outcomes(info):
    samples = info.module_inputs_func(info, device="cuda", dtype=torch.float32, requires_grad=True, training=True)
    for sample in itertools.islice(samples, SAMPLES):
        made, call = sample.constructor_input, (sample.forward_input.args, sample.forward_input.kwargs)
        gpu = info.module_cls(*made.args, **made.kwargs).cuda()
        if isinstance(gpu, torch.nn.modules.lazy.LazyModuleMixin):
            gpu(*call[0], **call[1])
        cpu = copy.deepcopy(gpu).cpu()
        is_random = any(
            "RReLU" in str(type(part)) or getattr(part, "p", 0) or getattr(part, "dropout", 0) for part in gpu.modules()
        )
        yield compare(
            lambda cpu=cpu, call=call: results_and_gradients(cpu, *on("cpu", call), cpu.parameters()),
            lambda gpu=gpu, call=call: results_and_gradients(gpu, *call, gpu.parameters()),
            values=not is_random,
        )


def sweep(entries, name_of, outcomes_of):
    names = collections.defaultdict(list)
    for entry in entries:
        try:
            outcomes = set(outcomes_of(entry)) - {None}
        except Exception as error:
            outcomes = {"limit" if "its own limit" in str(error) else f"{type(error).__name__}: {str(error)[:150]}"}
        wrong = sorted(outcomes - set(VERDICTS))
        verdict = "wrong" if wrong else next((verdict for verdict in VERDICTS if verdict in outcomes), "untried")
        names[verdict].append(f"{name_of(entry)}: {wrong[0]}" if wrong else name_of(entry))
    return names


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if SHAPES_ONLY:  # so that the catalogue's small tensors are treated as large ones are
        torch.cuda.virtual_gpu.start({"computed_bytes": 64})
    from torch.testing._internal.common_methods_invocations import op_db
    from torch.testing._internal.common_modules import module_db

    found = {
        "operators": sweep(op_db, lambda op: op.full_name, operator_outcomes),
        "modules": sweep(module_db, lambda info: info.name, module_outcomes),
    }
    with open(sys.argv[1], "w") as report:  # noqa: PTH123
        json.dump(found, report, indent=1)
