import torch


def facts(script: dict) -> dict:
    tensors = [value for value in script.values() if isinstance(value, torch.Tensor)]
    products = [tensor for tensor in tensors if tensor.shape == (512, 512) and bool((tensor == 512).all())]
    return {"product_on": max((tensor.device.type for tensor in products), default="none")}
