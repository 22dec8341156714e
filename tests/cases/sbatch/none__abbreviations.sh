#!/bin/bash
#SBATCH --job=abbr
#SBATCH --part=gpu
#SBATCH --gpus-per-node=1
#SBATCH --cpus-per-t=4
#SBATCH --mem=24G
#SBATCH -t 03:00:00
#SBATCH --out=%j.out
#SBATCH --err=%j.err

source "$HOME/venvs/dl/bin/activate"
srun python train.py --device cuda
