# A Kindling workshop. Open it in Kindling, and type your user name.
format: 1
title: Tiny
id: tiny-d8b7
lessons:
  - one
limits:
  jobs: 1
  time: 00:05:00
cluster:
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
course_files:
  - path: config.yaml
    data: AAAADHicK8ksyUm1UgjJzKvkAgAdXwQr
  - path: episodes/01-one.md
    data: AAAAfHicRcw9CkMhEATgfk8xYBurdHuJNDmA8rIEYf3Btw8SxLtHq1TDfDDjvSdLpsJ4FCG/qnN49pgKhrOdk4iZIZ8mPWUpRiGEb8xKf2KMXF+ijKzthtOknYz7pHeNC0ctjEOv5X3u+X6kH4MNKAU=
recordings:
  - step: one/train
    recorded: 2026-12-25T20:14:37.485Z
    events: AAAP0Xic5Vddb9owFH3fr4j8tEkIXX8ktvtWtXuotE2Vpk3aE3ITF6KGBNkOFUX899kB2pAWFq2jmxhvHF/73nOufRwvkVvMNDpDtVVjjQbI5VP/F3MpCJEJF8OEigEaz+pR7fIif1Aur0p0VtZFsYGtzkY3C6ctOoMBmlTWbf+ug3ShZiHG6rQqsw28erfcZI6Qdco4naFBtMkebdMLGHJJPJ7peZ6GkSW6y8sszJrnxtWqCLNK1cxCX75fXV6dR58YfA1wqkwTWTCwaOWBqVa2Nr6UwCBCF9ffovfnny+jj9c/Lj6sZ8xUmrvFlkDEOMdAQACAH54p4zM5bcIQBsx5QK3TMzvKqjLUAG1iUz2tzOIQrzA34GHxibIbOTwWAFONjbYhFwxDIlUUVaqCUn6GFIIwmXjYx2gzb1AS4yT2uEe3DJboXufjiWvYAI/jkHZsVJbrchesZr7K/EEbDwocYwjLqNTl86bnTR0hzE2aECxITIgQq99m7IxKm7KdqXVbgdvK3Ife/UqEx9LbEoDkuAF7KwAd8nCQN7wZYfyMsBScMdplTCERCf/DlCVLEiGOTfxGpXe9mGORxFIwONJ+f84fc8EYp8mRBXjhsL9AXjLOJGN/8bBv1Fjt+va69h78H70/nGLwdCj35gngWUEY19YvEtiOdiMh3EGcUgqUkeA2PraoGpnIkFKCk/4tiZ9KIv+H33YYv9pv/9F9eEwRXjqM/orxG+/1InRNeA9/zPB64TcQob8fn/JWOFVT7vDftVoiYiqkhPDDsed20JZxLKj/AvZ1c4YZyLYv48TjuH9b+FNZ9FSM+VAbOnw7bQCe0JhLKRNMxOG7cacJVPB2E/zdynr3QEB8gj3YPGn3E26/VSNKJcTCf/O2l7jNy9xO9r1Nt7IpV9tGrDpNtc58+NMaex7Wwneo97N6jfZ4WdPVu5/swn9e
    log: AAAAYHicNcjLDYAgEAXAu1VsBWYf30ZsYKPEkCgQFvv3QJjjHF1yyeUmMGJkatLlTSN1pVro/C7ZdKRGoKeqktmtNQjzzDoEeI+ZdiWzc9h+uMccOw==
