#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00
#SBATCH hetjob
#SBATCH -p cpu -n 8 --mem-per-cpu=2G -t 03:00:00

module load pytorch
srun --het-group=0 python learner.py &
srun --het-group=1 python actor.py &
wait
