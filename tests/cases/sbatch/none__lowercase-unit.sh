#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH --cpus-per-gpu=8
#SBATCH --mem-per-gpu=40gb
#SBATCH -t 03:00:00

source "$HOME/venvs/dl/bin/activate"
srun python train.py --device cuda
