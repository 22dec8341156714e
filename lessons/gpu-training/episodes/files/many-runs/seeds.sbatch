#!/bin/bash -l
#SBATCH --job-name=seeds
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:02:00

{{site.setup}}

{{site.python}} -u train.py --lr 0.0001 --seed 0
