#!/bin/bash -l
#SBATCH --job-name=busy
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:05:00
# Of two directives for the same option, the later one counts.
#SBATCH --cpus-per-task=8

{{site.setup}}

echo "CPUs for each task: $SLURM_CPUS_PER_TASK"
{{site.python}} -u train_5.py "$@"
