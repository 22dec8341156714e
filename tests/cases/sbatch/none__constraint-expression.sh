#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00
#SBATCH --constraint="[a100|h100]"
#SBATCH --exclude=gpu[01-03,07]
#SBATCH --comment="lr sweep, part 2"

source "$HOME/venvs/dl/bin/activate"
srun python train.py --device cuda
