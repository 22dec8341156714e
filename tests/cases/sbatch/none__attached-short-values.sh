#!/bin/bash
#SBATCH -Jrun
#SBATCH -pgpu
#SBATCH -G1
#SBATCH -c4 -N1
#SBATCH --mem=24G
#SBATCH -t90

source "$HOME/venvs/dl/bin/activate"
srun python train.py --device cuda
