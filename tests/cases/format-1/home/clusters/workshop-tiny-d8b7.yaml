format: 1
name: the practice cluster
login:
  timeout_seconds: 30
partition: gpu
gpu_request: --gres=gpu:{count}
card_request: --gres=gpu:{card}:{count}
memory_option: --mem
defaults:
  card: l40s
  gpus: 1
  cpus: 2
  mem: 8G
  time: 00:30:00
limits:
  jobs: 1
  time: 00:05:00
recipe: module
setup:
  - module load pytorch
python: python
slurm_version: 22.05
storage: kindling
late_seconds: 1.0
poll_seconds: 0.3
virtual_gpus: true
rules:
  lists_every_partition: false
