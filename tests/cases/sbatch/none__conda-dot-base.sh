#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

. "$(conda info --base)/etc/profile.d/conda.sh" && conda activate dl
python train.py
