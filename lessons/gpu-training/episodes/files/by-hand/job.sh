#!/bin/bash -l
#SBATCH --job-name=by-hand
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:05:00

{{site.setup}}
{{site.python}} -u train.py
