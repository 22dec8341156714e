#!/bin/bash
#SBATCH -J resnet
#SBATCH -p cpu
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

# no GPU needed for this baseline
module load pytorch
python train.py --device cpu
