#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

# conda activate dl is not needed with conda run
"$HOME/miniforge3/bin/conda" run -n dl --no-capture-output python train.py
