import torch
from observer import Observer

seen = Observer()


def facts(script: dict) -> dict:
    return {
        **seen.facts(),
        "layers_in_bf16": sum(dtype == torch.bfloat16 for dtype in seen.layers.values()),
        "weights_in_fp32": all(weight.dtype == torch.float32 for weight in seen.weights()),
    }
