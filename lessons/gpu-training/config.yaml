title: Training on GPUs with PyTorch and Slurm
license: CC-BY 4.0
episodes:
  - 04-training-loop.md
