#!/bin/bash
#SBATCH -J pack
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

tar czf gpu_results.tgz runs/cuda_baseline
