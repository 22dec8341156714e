#!/bin/tcsh
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

setenv OMP_NUM_THREADS $SLURM_CPUS_PER_TASK
source ~/miniforge3/etc/profile.d/conda.csh
conda activate dl
python train.py >& train.log
