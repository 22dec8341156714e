#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-task=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00
#SBATCH --ntasks=2
#SBATCH --export=ALL,SEED=3
#SBATCH --nice
#SBATCH --mail-type=END,FAIL,TIME_LIMIT_80

source "$HOME/venvs/dl/bin/activate"
srun python train.py --device cuda
