#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gres=gpu:4
#SBATCH -c 4
#SBATCH --mem=0
#SBATCH --time=2-12
#SBATCH --exclusive

source "$HOME/venvs/dl/bin/activate"
srun python train.py --device cuda
