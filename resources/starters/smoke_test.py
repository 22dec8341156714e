"""Proves that a job has a GPU that this PyTorch can use. Only a real matrix product does."""

import contextlib
import ctypes

with contextlib.suppress(OSError):
    version = ctypes.c_int()
    ctypes.CDLL("libcuda.so.1").cuDriverGetVersion(ctypes.byref(version))
    print(f"The driver takes CUDA {version.value // 1000}.{version.value % 1000 // 10}")

import torch

print(f"PyTorch {torch.__version__}, built for CUDA {torch.version.cuda}")
matrix = torch.randn(256, 256)
product = (matrix.cuda() @ matrix.cuda()).cpu()
torch.testing.assert_close(product, matrix @ matrix, rtol=1e-2, atol=1e-1)
print(f"The matrix product is right on the {torch.cuda.get_device_name()}")
