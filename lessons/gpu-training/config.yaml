title: Training on GPUs with PyTorch and Slurm
id: gpu-training
license: CC-BY 4.0
episodes:
  - 01-is-there-a-gpu.md
  - 02-first-job.md
  - by-hand.md
  - 03-environment.md
  - 04-training-loop.md
  - 05-memory.md
  - 06-out-of-memory.md
  - 07-mixed-precision.md
  - gpu-busy.md
  - 08-checkpoints.md
  - many-runs.md
  - several-gpus.md
  - fine-tuning.md
  - 09-beyond-python.md
  - 10-challenge-cnn.md
  - 11-challenge-oom.md
  - 12-challenge-time-limit.md
  - 13-challenge-slow-job.md

routes:
  - id: 90-minutes
    title: "90 minutes: a first GPU job"
    minutes: 90
    plan:
      - is-there-a-gpu
      - first-job
      - memory
  - id: three-hours
    title: "Three hours: jobs and GPU memory"
    minutes: 180
    plan:
      - {lesson: is-there-a-gpu, minutes: 20, skip: [fallback, nvidia-smi]}
      - {lesson: first-job, minutes: 30, skip: [refused, past-a-refusal, get-it-started, more-gpus]}
      - {lesson: memory, minutes: 20, skip: [watching]}
      - {lesson: out-of-memory, minutes: 35, skip: [leak, recompute]}
      - break: 10
      - {lesson: mixed-precision, minutes: 30, skip: [scaler, skipped, nan]}
      - challenge-oom
  - id: two-days
    title: "Two days of seven hours: the whole course"
    minutes: 840
    plan:
      - is-there-a-gpu
      - first-job
      - break: 15
      - by-hand
      - environment
      - break: 60
      - training-loop
      - challenge-cnn
      - memory
      - break: 10
      - out-of-memory
      - challenge-oom
      # The second day begins here, at 7:00.
      - mixed-precision
      - gpu-busy
      - challenge-slow-job
      - break: 10
      - checkpoints
      - challenge-time-limit
      - break: 60
      - many-runs
      - several-gpus
      - break: 10
      - fine-tuning
      - beyond-python
