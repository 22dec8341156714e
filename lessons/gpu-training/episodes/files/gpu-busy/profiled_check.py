import torch

recorded = set()
key_averages = torch.profiler.profile.key_averages


def note_activities(profiler: torch.profiler.profile, *args: object, **kwargs: object) -> object:
    recorded.update(profiler.activities)
    return key_averages(profiler, *args, **kwargs)


torch.profiler.profile.key_averages = note_activities


def facts(_script: dict) -> dict:
    return {"profiled_gpu": torch.profiler.ProfilerActivity.CUDA in recorded}
