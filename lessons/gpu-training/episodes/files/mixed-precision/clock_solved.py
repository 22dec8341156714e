import time

import torch
import work

print(torch.cuda.get_device_name())
work.train(steps=5)  # warm up

torch.cuda.synchronize()
start = time.perf_counter()
work.train(steps=20)
torch.cuda.synchronize()
seconds = time.perf_counter() - start

work.report(seconds)
