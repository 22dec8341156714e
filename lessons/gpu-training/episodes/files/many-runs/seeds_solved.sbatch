#!/bin/bash -l
#SBATCH --job-name=seeds
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:02:00
#SBATCH --array=0-2

{{site.setup}}

{{site.python}} -u train.py --lr 0.01 --seed "$SLURM_ARRAY_TASK_ID"
