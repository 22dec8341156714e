# A starting point for any Slurm site. Copy it, correct it, and give its path to --site.
format: 1
name: a Slurm cluster
partition: gpu
gpu_request: --gres=gpu:{count}
card_request: --gres=gpu:{card}:{count}
defaults:
  gpus: 1
  cpus: 4
  mem: 16G
  time: "01:00:00"
setup:
  - "# Sites name this differently: `module spider torch` lists what yours has."
  - module load pytorch
poll_seconds: 30
