#!/bin/bash -l
#SBATCH --job-name=busy
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:05:00

{{site.setup}}

echo "CPUs for each task: $SLURM_CPUS_PER_TASK"
{{site.python}} -u train_5.py "$@"
