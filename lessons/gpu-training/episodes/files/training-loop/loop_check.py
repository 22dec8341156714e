from observer import Observer
from torch import Tensor


class GradientObserver(Observer):
    kept_old_gradients = False
    steps_with_gradients = 0

    def has_gradients(self) -> bool:
        return any(weight.grad is not None and bool(weight.grad.any()) for weight in self.weights())

    def backward(self, loss: Tensor, *args: object, **kwargs: object) -> None:
        self.kept_old_gradients |= self.has_gradients()
        super().backward(loss, *args, **kwargs)

    def stepped(self, *arguments: object) -> None:
        super().stepped(*arguments)
        self.steps_with_gradients += self.has_gradients()


seen = GradientObserver()


def facts(script: dict) -> dict:
    import pictures  # not earlier: it is what imports torch

    return {
        **seen.facts(),
        "accuracy": pictures.accuracy(seen.model) if seen.steps else None,
        "kept_old_gradients": seen.kept_old_gradients,
        "steps_with_gradients": seen.steps_with_gradients,
    }
