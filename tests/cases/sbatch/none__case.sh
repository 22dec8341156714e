#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00
#SBATCH --array=1,2,3

module load pytorch
case $SLURM_ARRAY_TASK_ID in
  1) m=resnet18 ;;
  2|3) m=resnet50 ;;
  *) exit 1 ;;
esac
python train.py --model "$m"
