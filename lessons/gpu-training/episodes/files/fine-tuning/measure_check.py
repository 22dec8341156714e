"""Records which parts of the GPT get gradients, and the memory that is in use after the step."""

from typing import Any

import torch
from observer import Observer
from torch.optim.optimizer import register_optimizer_step_post_hook

observer = Observer()
found: dict[str, Any] = {}


def measure(*_: Any) -> None:
    weights = dict(observer.model.named_parameters())
    count = sum(weight.numel() for weight in weights.values())
    learning = {name for name, weight in weights.items() if weight.grad is not None}
    wanted = {name for name in weights if name.startswith(("blocks.7.", "head."))}
    found.update(
        bytes_each=torch.cuda.memory_allocated() / count,
        share_with_gradients=sum(weights[name].numel() for name in learning) / count,
        end_learns=wanted <= learning and all(weights[name] in observer.optimizer.state for name in wanted),
        rest_is_frozen=learning <= wanted,
        flag_on_module=any("requires_grad" in vars(module) for module in observer.model.modules()),
        in_eval_mode=not observer.model.training,
    )


register_optimizer_step_post_hook(measure)


def facts(_script: dict) -> dict:
    return found
