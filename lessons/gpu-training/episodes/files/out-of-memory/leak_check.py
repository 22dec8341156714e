import sys

import torch
from observer import Observer

seen = Observer()


def facts(script: dict) -> dict:
    history = sys.modules["task"].reported
    with torch.no_grad():
        different = {float(loss) for loss in history}
    return {**seen.facts(), "validation_losses": len(different)}
