#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4 (number of cores)
#SBATCH --mem=24G
#SBATCH -t 03:00:00

source "$HOME/venvs/dl/bin/activate"
srun python train.py --device cuda
