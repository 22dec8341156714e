#!/bin/bash
#SBATCH -J tokenize
#SBATCH -p cpu
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

module load python
python tokenize_corpus.py --workers "$SLURM_CPUS_PER_TASK"
