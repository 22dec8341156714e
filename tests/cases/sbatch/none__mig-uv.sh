#!/bin/zsh
#SBATCH -J resnet
#SBATCH -p gpu
#SBATCH --gres=gpu:a100_3g.20gb:1
#SBATCH -c 4
#SBATCH --mem=24G
#SBATCH -t 03:00:00

uv run --frozen --offline train.py
