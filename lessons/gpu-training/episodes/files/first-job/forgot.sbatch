#!/bin/bash -l
#SBATCH --job-name=forgot
{{site.directives}}
#SBATCH --time=00:05:00

{{site.setup}}

echo "CUDA_VISIBLE_DEVICES: ${CUDA_VISIBLE_DEVICES:-not set}"
{{site.python}} -u train.py
