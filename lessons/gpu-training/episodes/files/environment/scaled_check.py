import torch
from observer import Observer

seen = Observer()
scaled_steps = []
scaler_class = getattr(torch.amp, "GradScaler", torch.cuda.amp.GradScaler)
original_step = scaler_class.step


def step(scaler: scaler_class, *args: object, **kwargs: object) -> object:
    scaled_steps.append(scaler.is_enabled())
    return original_step(scaler, *args, **kwargs)


scaler_class.step = step


def facts(script: dict) -> dict:
    return {**seen.facts(), "scaled_steps": sum(scaled_steps)}
