format: 1
name: the practice cluster
partition: gpu
gpu_request: --gres=gpu:{count}
card_request: --gres=gpu:{card}:{count}
defaults:
  card: l40s
  gpus: 1
  cpus: 2
  mem: 8G
  time: "00:30:00"
setup:
  - module load pytorch
slurm_version: "22.05"
late_seconds: 1
poll_seconds: 0.3
virtual_gpus: true
