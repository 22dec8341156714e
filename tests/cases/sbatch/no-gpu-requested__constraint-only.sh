#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --constraint=a100
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

module load cuda/12.4
nvidia-smi
source "$HOME/venvs/dl/bin/activate"
srun python train.py --device cuda
