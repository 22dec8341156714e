#!/bin/bash -l
#SBATCH --job-name=first
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:05:00

{{site.setup}}

echo "Job $SLURM_JOB_ID, on $SLURM_JOB_NODELIST"
nvidia-smi -L
{{site.python}} -u train.py
