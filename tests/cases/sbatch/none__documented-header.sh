#!/bin/bash -e
##########
# Usage: sbatch job.sh <config> — see the notes
# SBATCH options follow
##########
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

module load pytorch
python train.py --config "${1:?config}" < /dev/null
