from observer import Observer
from torch.optim.lr_scheduler import LRScheduler

seen = Observer()


def facts(script: dict) -> dict:
    schedulers = [value for value in script.values() if isinstance(value, LRScheduler)]
    return {
        **seen.facts(),
        "steps_in_last_job": seen.steps,
        "optimizer_steps": min((int(state["step"]) for state in seen.optimizer.state.values()), default=0),
        "scheduler_steps": schedulers[0].last_epoch if schedulers else None,
    }
