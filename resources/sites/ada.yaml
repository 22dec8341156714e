# From the site's own pages. It has not been tried against the site: `kindling cluster test` corrects it.
format: 1
name: ADA (VU Amsterdam)
login:
  host: ada.labs.vu.nl
  help: Off campus, go through the jump host ssh.data.vu.nl, which has a different password.
partition: defq-gpu
gpu_request: --gpus={count}
cards: [a30, rtx-2070-super]
defaults: {cpus: 4, mem: 16G, time: "01:00:00"}
recipe: module
setup:
  - module load 2024
  - module load PyTorch/2.1.2-foss-2023a-CUDA-12.1.1
pytorch: {version: "2.1.2", cuda: "12.1"}
advice:
  amp-api: The module's PyTorch is 2.1.2, so write `torch.cuda.amp.GradScaler()`.
  module-not-found: "`module load 2024` must come first."
  disk-quota: $TMPDIR is wiped when the job ends, so copy out what you want to keep.
