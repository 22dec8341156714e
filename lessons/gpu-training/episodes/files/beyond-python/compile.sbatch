#!/bin/bash -l
#SBATCH --job-name=saxpy
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:05:00

# These may bring the toolkit, or make its module visible.
{{site.setup}}
command -v nvcc || module load cuda || module load CUDA

set -e
nvcc -arch=native saxpy.cu check.cu -lcublas -o saxpy
./saxpy
