#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

module load anaconda3/2024.06
source activate dl
python train.py
