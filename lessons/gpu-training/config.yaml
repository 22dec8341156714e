title: Training on GPUs with PyTorch and Slurm
id: gpu-training
license: CC-BY 4.0
episodes:
  - 01-is-there-a-gpu.md
  - 02-first-job.md
  - 03-environment.md
  - 04-training-loop.md
  - 05-memory.md
  - 06-out-of-memory.md
  - 07-mixed-precision.md
  - 08-checkpoints.md
  - 09-beyond-python.md
  - 10-challenge-cnn.md
  - 11-challenge-oom.md
  - 12-challenge-time-limit.md
