#!/bin/bash -l
#SBATCH --job-name=r-check
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:05:00

# Load what you loaded on the login node, by your site's names.
module load R cuda

Rscript check.R
