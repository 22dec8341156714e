#!/bin/bash
#SBATCH -J resnet
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

apptainer exec --nv torch.sif python train.py --device cuda
