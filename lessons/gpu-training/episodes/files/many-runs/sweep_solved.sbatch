#!/bin/bash -l
#SBATCH --job-name=sweep
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:02:00
#SBATCH --array=0-3

{{site.setup}}

RATES=(0.0001 0.001 0.01 0.1)
RATE=${RATES[$SLURM_ARRAY_TASK_ID]}
{{site.python}} -u train.py --lr "$RATE"
