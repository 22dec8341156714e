import torch
from observer import Observer

seen = Observer()


def facts(script: dict) -> dict:
    times = script.get("times", {})
    fp32, fp16 = times.get("fp32"), times.get("fp16")
    return {
        "fp32_seconds": fp32,
        "fp16_seconds": fp16,
        "gain": fp32 / fp16 if fp32 and fp16 else None,
        "trained_in_both": {torch.float32, torch.float16} <= seen.types,
        "is_full_size": seen.weights()[0].shape == (4096, 4096) and seen.samples >= 2 * 150 * 512,
    }
