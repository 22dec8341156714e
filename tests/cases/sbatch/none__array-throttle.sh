#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00
#SBATCH -a 0-30:2%4
#SBATCH -o %x_%A_%3a.out

module load pytorch
LRS=(0.1 0.01 0.001)
python train.py --lr "${LRS[$((SLURM_ARRAY_TASK_ID % ${#LRS[@]}))]}"
