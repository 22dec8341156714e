from observer import Observer
from torch import Tensor
from torch.optim import Optimizer


class JobObserver(Observer):
    def __init__(self) -> None:
        super().__init__()
        self.losses: dict[Optimizer, list[float]] = {}  # of each job

    def stepped(self, optimizer: Optimizer, *rest: object) -> None:
        super().stepped(optimizer, *rest)
        self.losses.setdefault(optimizer, []).append(self.loss.item())


seen = JobObserver()


def facts(script: dict) -> dict:
    first, *later = seen.losses.values()
    counts: list[Tensor] = [state.get("step", 0) for state in seen.optimizer.state.values()]
    return {
        "jobs": len(seen.losses),
        "rise": max(later[-1]) / first[-1] if later else None,
        "adam_remembers": int(min(counts, default=0)) == seen.steps,
    }
