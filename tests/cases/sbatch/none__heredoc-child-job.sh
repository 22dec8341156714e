#!/bin/bash
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gpus-per-node=1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

module load pytorch
python train.py
sbatch <<END
#!/bin/bash
#SBATCH --job-name=eval_$SLURM_JOB_ID
#SBATCH --gpus=1
#SBATCH --mem=8G
#SBATCH --time=20
python eval.py
END
