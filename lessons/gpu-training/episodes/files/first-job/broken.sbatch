#!/bin/bash -l
#SBATCH –job-name=mended
{{site.directives}}
# SBATCH --time=00:05:00

{{site.setup}}
#SBATCH {{site.gpu_request}}

squeue --noheader -j "$SLURM_JOB_ID" -o "name %j, limit %l"
{{site.python}} -u train.py
