#!/bin/bash -l
#SBATCH --job-name=two-nodes
{{site.directives}}
#SBATCH --nodes=2
#SBATCH --ntasks=2
#SBATCH --ntasks-per-node=1
#SBATCH {{site.two_gpu_request}}
#SBATCH --time=00:05:00

{{site.setup}}

# The ranks meet on the first node, at a port of this job's own.
first=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
port=$((20000 + SLURM_JOB_ID % 10000))

srun --kill-on-bad-exit torchrun \
    --nnodes="$SLURM_NNODES" --nproc-per-node=gpu \
    --rdzv-backend=c10d --rdzv-id="$SLURM_JOB_ID" \
    --rdzv-endpoint="$first:$port" \
    ranks.py
