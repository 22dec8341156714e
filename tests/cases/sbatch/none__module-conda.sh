#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

ml purge
ml Miniforge3
source "$EBROOTMINIFORGE3/bin/activate"
conda activate dl
python train.py
