#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gres=gpu:h100:4
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00
#SBATCH --nodes=2 --ntasks-per-node=1

module load pytorch
HEAD=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n1)
srun torchrun --nnodes 2 --nproc_per_node 4 --rdzv_backend c10d \
  --rdzv_id "$SLURM_JOB_ID" --rdzv_endpoint "$HEAD:29511" train.py
