# From the site's own pages, and from users' notes where marked. It has not been tried against the site:
# `kindling cluster test` corrects it.
format: 1
name: DelftBlue (TU Delft)
login:
  host: login.delftblue.tudelft.nl  # users' notes
  jump: student-linux.tudelft.nl    # users' notes
partition: gpu-a100-small
gpu_request: --gpus-per-task={count}
memory_option: --mem-per-cpu
directives: [--ntasks=1]
launcher: srun
cards: [a100-10gb]
defaults: {card: a100-10gb, cpus: 2, mem: 8G, time: "01:00:00"}
recipe: module
setup:
  - module load 2026 gpu openmpi py-torch
tools:
  venv: module load 2026 gpu python
rules:
  required:
    account: DelftBlue needs an account, shaped kind-faculty-group.
    ntasks: DelftBlue wants the number of tasks, such as --ntasks=1.
    cpus-per-task: DelftBlue wants the CPUs of a task, such as --cpus-per-task=2.
  refused:
    mem: DelftBlue refuses --mem. Use --mem-per-cpu.  # users' notes
  partitions:
    gpu-a100-small: {time: "04:00:00", cpus: 2, gpus: 1}  # the time is from users' notes
advice:
  invalid-account: Accounts are shaped kind-faculty-group.
  cuda-oom: A job in gpu-a100-small has a 10 GB slice of an A100.
  no-internet: Its compute nodes have no internet.
