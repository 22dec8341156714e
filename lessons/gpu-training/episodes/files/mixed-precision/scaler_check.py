import torch
from observer import Observer


class GradientObserver(Observer):
    largest: tuple[float, ...] = ()  # the largest gradient of each layer, in the last step

    def stepped(self, *arguments: object) -> None:
        super().stepped(*arguments)
        self.largest = tuple(weight.grad.abs().max().item() for weight in self.weights() if weight.dim() == 2)


seen = GradientObserver()


def facts(script: dict) -> dict:
    return {
        "in_fp16": seen.types == {torch.float16},
        "layers_without_gradient": seen.largest.count(0),
        "layers_with_gradient": len(seen.largest) - seen.largest.count(0),
        "has_true_size": all(size < 1 for size in seen.largest),
    }
