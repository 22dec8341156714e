#!/usr/bin/env python3
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

import torch
x = torch.ones(3, device="cuda")
print(x.sum())
