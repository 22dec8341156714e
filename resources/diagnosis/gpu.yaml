# Causes in the GPU, its driver, or its memory. docs/diagnosis.md describes the format.
format: 1
causes:
  cuda-oom:
    title: The GPU ran out of memory
    fix: >-
      In this order: halve the batch; accumulate gradients to keep the effective batch; use bf16 autocast; checkpoint
      activations; ask for a bigger GPU. `kindling fit` tries each. More --mem does not help: that is RAM.
    fix_here: >-
      In this order: halve the batch; accumulate gradients to keep the effective batch; use bf16 autocast; checkpoint
      activations; choose a bigger GPU. `kindling fit` tries each.
    lesson: out-of-memory/fixes
    explains: [cancelled]
    patterns:
      - CUDA out of memory
      - {phrase: "CUDA error: out of memory", says: CUDA could not even start. Another process may hold the GPU.}
      - "cuda runtime error (2) : out of memory"
      - CUDA_ERROR_OUT_OF_MEMORY
      - {phrase: OOM when allocating tensor}
      - cudaErrorMemoryAllocation
      - Allocation on device 0 would exceed allowed memory
      - {phrase: "OutOfMemoryError: Allocation on device"}
      - {phrase: Cuda failure, matches: out of memory}
      - CUBLAS_STATUS_ALLOC_FAILED
      - CUDNN_STATUS_ALLOC_FAILED
      - CUFFT_ALLOC_FAILED
      - Unable to find a valid cuDNN algorithm
      - {phrase: OutOfMemoryError, matches: 'OutOfMemoryError: ', unless: 'ray\.|low on memory|java'}
      - No available memory for the cache blocks
      - cudaMalloc failed
      - {phrase: out of memory, matches: '(?i)\b(cuda|gpu|triton)\b.{0,25}out of memory'}
      - {phrase: "ran out of memory, skipping batch", strength: weak, lasting: true, matches: '\| WARNING'}

  # These two have no patterns: the figures in the message choose among the three.
  cuda-oom-fragmentation:
    title: The GPU's free memory is in pieces that are too small
    fix: >-
      Put `export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True` before Python starts. Tensors whose size changes from
      step to step cause this, so pad or bucket them. A smaller batch helps too.
    lesson: out-of-memory/message

  cuda-oom-shared-gpu:
    title: Another process holds most of the GPU
    fix: >-
      `nvidia-smi` shows which process. End your own old processes and notebooks. Leave CUDA_VISIBLE_DEVICES as Slurm
      sets it, or the job may use someone else's GPU. A smaller batch will not fix this.
    fix_at_site: Ask for a GPU of your own with `#SBATCH {gpu_request}`.
    lesson: out-of-memory/message

  no-gpu:
    title: The job has no GPU
    fix: >-
      Ask for one in the batch script: a GPU partition alone gives none. Run the work in a job, not on the login node,
      and leave CUDA_VISIBLE_DEVICES as Slurm sets it. A container needs --nv as well.
    fix_here: Choose a virtual GPU to run it on. On the command line, that is --on virtual:l40s. Do not set CUDA_VISIBLE_DEVICES to an empty value.
    fix_at_site: The line is `#SBATCH {gpu_request}`.
    lesson: is-there-a-gpu/no-gpu
    explains: [python-error]
    patterns:
      - No CUDA GPUs are available
      - no CUDA-capable device is detected
      - {phrase: Found no NVIDIA driver, says: "There is no NVIDIA driver, as on a login node or a CPU node."}
      - on a CUDA device but torch.cuda.is_available() is False
      - only supported with GPUs, no GPUs found
      - No supported gpu backend found
      - {phrase: "But your machine only has: []"}
      - {phrase: "libcuda.so.1: cannot open", unless: tensorflow|dlerror, says: "There is no NVIDIA driver, as on a login node or a CPU node.", explains: [python-error, python-import, library-clash]}
      - {phrase: can not run on your system, matches: CUDAAccelerator|GPUAccelerator}
      - {phrase: Error, matches: '(?i)(Assertion|Runtime)Error: .*(\b(CUDA|GPU)s? (is |was )?(not available|unavailable|not found|required)|no (CUDA|GPU))'}
      - {phrase: NVIDIA Driver was not detected, strength: weak, fix: "The container sees no GPU. Give apptainer the option --nv, and ask for a GPU in the batch script."}
      - {phrase: No devices were found, strength: weak}
      - {phrase: No devices found, strength: weak}
      - {phrase: couldn't communicate with the NVIDIA driver, strength: weak}
      - {phrase: "CUDA_ERROR_NO_DEVICE", strength: weak}
      - {phrase: "Invalid CUDA 'device", says: The script names a GPU that it cannot see.}
      - {phrase: GPU, matches: '(?i)(Error|Exception): .*\b((no|0|zero|cannot find any|could not find (a|any)) (available |visible |usable )?(CUDA |NVIDIA )?GPUs?\b|(needs?|requires?) (a|at least one) (CUDA |NVIDIA )?GPU)'}
      - {phrase: "0 active drivers"}
      - {phrase: NVMLError_, matches: 'NVMLError_(LibraryNotFound|DriverNotLoaded)'}
      - {phrase: "GPU available: False", strength: hint}
      - No HIP GPUs are available
      - NoDevFiles
      - Total available GPUs 0
      - {phrase: "failed call to cuInit", strength: hint}
      - {phrase: visible, matches: '(?i)\b(0|no) visible (CUDA|GPU)'}
      - {phrase: available, matches: '(?i)^\W*(torch\.cuda\.is_available\(\)|(is |PyTorch detects )?CUDA (is )?available)\W{1,12}False\b', strength: weak, says: The script's own check found no GPU.}
      - {phrase: "no GPU", matches: '(?i)\bno GPUs? (was |were )?(detected|found|available)', strength: weak, lasting: true, unless: '(?i)tensorflow|jax|TPU|accelerator'}
      - {phrase: "Command 'nvidia-smi' not found", strength: weak}

  cpu-only-torch:
    title: This PyTorch was built without CUDA
    fix: >-
      Install a CUDA build in its place, or load the site's GPU module. `torch.version.cuda` is None in a CPU build.
      On this computer, run the script on a virtual GPU.
    fix_at_site: "Jobs get PyTorch with: {setup}"
    lesson: is-there-a-gpu/no-gpu
    explains: [no-gpu, python-error]
    patterns:
      - Torch not compiled with CUDA enabled
      - not linked with support for cuda devices
      - Cannot initialize CUDA without ATen_cuda
      - package doesn't have NCCL built in
      - {phrase: "Could not run 'aten::", matches: "from the 'CUDA' backend"}
      - {phrase: has no attribute '_cuda_}
      - {phrase: +cpu, matches: '(?i)torch\D{0,12}\d+\.\d+\.\d+\+cpu', strength: hint, explains: [no-gpu]}
      - {phrase: built with CUDA, matches: 'built with CUDA\W+False', strength: weak}
      - {phrase: "CUDA used to build PyTorch: None", strength: weak}

  gpu-too-old:
    title: The GPU is too old for this build of PyTorch
    fix: >-
      Ask for a newer GPU, or install a build that still has kernels for this one: the cu126 wheels cover capability
      5.0 to 9.0, and the default ones begin at 7.5.
    lesson: environment/wheels
    explains: [python-error, cudnn-mismatch]
    patterns:
      - no kernel image is available
      - cudaErrorNoKernelImageForDevice
      - CUDNN_STATUS_ARCH_MISMATCH
      - CUBLAS_STATUS_ARCH_MISMATCH
      - too old to be supported by the triton GPU compiler
      - only supports Ampere GPUs or newer
      - phrase: doesn't support bf16
        title: The GPU is too old for bf16
        fix: &no-bf16 bf16 and TF32 need capability 8.0. Use fp16 instead, as with `fp16=True`, or ask for an A100, an L40S or a newer GPU.
      - {phrase: requires Ampere, title: The GPU is too old for this feature, fix: *no-bf16}
      - {phrase: Bfloat16 is only supported on GPUs with compute capability, title: The GPU is too old for bf16, fix: *no-bf16}
      - {phrase: requires .target sm_, title: The GPU is too old for this feature, fix: *no-bf16}
      - {phrase: only supported on CUDA devices with compute capability, title: The GPU is too old for this feature, fix: Ask for a GPU of the capability that the message names.}
      - {phrase: no longer supports this GPU, strength: weak}
      - {phrase: is not compatible with the current PyTorch, matches: 'sm_[2-7]\d\b', strength: weak}
      - {phrase: which is of, matches: '(?i)capability (\(CC\) )?[2-7]\.\d', strength: weak}
      - {phrase: mma layout conversion, title: The GPU is too old for this feature, fix: *no-bf16}
      - {phrase: capability, matches: '(?i)Error: .*(minimum|at least|requires?|>=?|or (higher|above|newer)).{0,40}capability|Error: .*capability.{0,40}(minimum|at least|>=|or (higher|above|newer))', title: The GPU is too old for this feature, fix: Ask for a GPU of the capability that the message names.}
      - {phrase: "Expected is_sm", title: The GPU is too old for this feature, fix: *no-bf16}
      - {phrase: not supported in this architecture, title: The GPU is too old for this feature, fix: *no-bf16}
      - {phrase: Unsupported conversion from bf16, title: The GPU is too old for bf16, fix: *no-bf16}

  gpu-too-new:
    title: The GPU is too new for this build of PyTorch
    fix: >-
      Install a newer build. Capability 10 and 12 need PyTorch 2.7 or later with CUDA 12.8 or later, such as the cu130
      wheels. Or ask for an older GPU.
    lesson: environment/wheels
    explains: [gpu-too-old, python-error, cudnn-mismatch]
    patterns:
      - {phrase: is not compatible with the current PyTorch, matches: 'sm_([89]\d|\d{3})\b', strength: weak}
      - {phrase: which is of, matches: '(?i)capability (\(CC\) )?([89]|\d\d)\.\d', strength: weak}
      - {phrase: Unknown CUDA arch}
      - {phrase: Unsupported gpu architecture, matches: 'compute_([89]\d|\d{3})'}
      # "No kernel image" does not say whether the GPU is too old or too new. No build has dropped these GPUs.
      - {phrase: RTX, matches: 'RTX (PRO |[345]0\d0|A\d{4})', strength: hint, explains: [gpu-too-old]}
      - {phrase: NVIDIA, matches: 'NVIDIA (A(10|30|40|100)|L40?S?|G?[HB][123]00)\b', strength: hint, explains: [gpu-too-old]}
      - {phrase: "00-", matches: '\b[AH][128]00-(SXM|PCI)', strength: hint, explains: [gpu-too-old]}
      - {phrase: Blackwell, strength: hint, explains: [gpu-too-old]}
      - {phrase: is not defined for option 'gpu-name'}
      - invalid value for --gpu-architecture

  driver-too-old:
    title: The node's NVIDIA driver is too old for this build of PyTorch
    fix: >-
      You cannot change the driver, so install a build for its CUDA or an older one. `nvidia-smi` shows the newest that
      it supports: for 12.x use the cu126 wheels. Loading a cuda module changes nothing.
    lesson: environment/wheels
    explains: [no-gpu, python-error, cudnn-mismatch]
    patterns:
      # As a warning, this is followed by a run on the CPU that looks healthy.
      - {phrase: NVIDIA driver on your system is too old, lasting: true}
      - {phrase: CUDA driver version is insufficient, lasting: true}
      - {phrase: forward compatibility was attempted on non supported HW, lasting: true}
      - compiled with an unsupported toolchain
      - requires a newer CUDA driver
      - is not supported in the installed CUDA driver
      - device kernel image is invalid

  gpu-fault:
    title: The GPU itself failed, or was not available
    fix: >-
      This is not your script's fault. Submit again with `--exclude=NODE`, and tell the site's support the node and the
      job's id. If it is "busy", check too that the job does not start two processes on one GPU.
    lesson: is-there-a-gpu/nvidia-smi
    explains: [no-gpu, python-error, distributed-setup, cudnn-mismatch]
    patterns:
      - uncorrectable ECC error
      - uncorrectable NVLink error
      - busy or unavailable
      - cudaErrorDevicesUnavailable
      - has fallen off the bus
      - GPU is lost
      - Unable to determine the device handle
      - unspecified launch failure
      - system not yet initialized
      - Driver/library version mismatch
      - unsupported display driver / cuda driver combination
      - {phrase: CUDA driver initialization failed, lasting: true}
      - "CUDA error: unknown error"
      - {phrase: CUDA unknown error, lasting: true}
      - {phrase: "NVRM: Xid"}
      - "Failed to initialize NVML: Unknown Error"
      - GPU requires reset
      - Invalid access of peer GPU memory
      - the launch timed out and was terminated
      - "cuda runtime error (30) : unknown error"

  distributed-setup:
    title: The processes of a distributed job could not connect, or lost their connection
    fix: >-
      Give each process its own GPU with `torch.cuda.set_device(LOCAL_RANK)`, start as many as there are GPUs, and
      take MASTER_PORT from the job's id. Every rank must make the same collective calls. NCCL_DEBUG=INFO says more.
    lesson: several-gpus/errors
    explains: [time-limit, cancelled]
    raised_in: 'torch/distributed/(distributed_c10d|rendezvous|elastic/rendezvous/\w+|elastic/utils/store)\.py'
    patterns:
      - Duplicate GPU detected
      - phrase: On real GPUs, this job would hang
        title: The ranks would wait for each other for ever
        fix: >-
          Every rank must make the same collective calls, in the same order. Move the call out of any `if rank == 0`,
          and give every rank the same number of batches.
      - ncclInvalidUsage
      - {phrase: address already in use, matches: '(?i)Error|EADDRINUSE'}
      - The server socket has failed to listen
      - {phrase: env:// rendezvous}
      - Default process group has not been initialized
      - Timed out initializing process group
      - RendezvousTimeoutError
      - {phrase: waiting for clients, matches: Timed out}
      - {phrase: client socket has timed out}
      - phrase: invalid device ordinal
        title: &no-such-gpu The script asks for a GPU that its process does not have
        fix: &count-from-0 >-
          A process's GPUs count from 0, so with one GPU use "cuda" and never "cuda:1". Start no more processes than there
          are GPUs. With --gpus-per-task, each task sees only its own GPU, as device 0.
      - {phrase: Invalid device id, title: *no-such-gpu, fix: *count-from-0}
      - {phrase: "But your machine only has: [0", title: *no-such-gpu, fix: *count-from-0}
      - {phrase: "device_count() is", matches: 'deserialize object on CUDA device', title: *no-such-gpu, fix: "Give torch.load a `map_location`."}
      - phrase: ntasks
        matches: 'You set `(--ntasks|devices|num_nodes)'
        title: &lightning-tasks Lightning's settings do not match the job's tasks
        fix: &task-for-each Start it with srun, with --ntasks-per-node equal to `devices` and --nodes equal to `num_nodes`.
      - {phrase: "in Lightning, but the number of", title: *lightning-tasks, fix: *task-for-each}
      - {phrase: "KeyError: '", matches: "KeyError: '(LOCAL_RANK|RANK|WORLD_SIZE|MASTER_ADDR|MASTER_PORT|SLURM_(PROCID|LOCALID|NTASKS|NODEID))'", title: The script expects a launcher's variables, fix: "Start it in a job, with torchrun or srun as it expects. Under srun, export them from SLURM_PROCID, SLURM_LOCALID and SLURM_NTASKS."}
      - trying to initialize the default process group twice
      - expects same model across all ranks
      - {phrase: world, matches: '(?i)(Assertion|Value|Runtime)Error: .*world.size', unless: 'MP=0'}
      - another process is utilizing it
      - {phrase: PMI, matches: 'PMI[Xx2]? ERROR|not built with S(LURM|lurm).s PMI', strength: weak, title: MPI and srun do not agree, fix: "`srun --mpi=list` shows the kinds that the site has. Give srun the one that your MPI was built for, as in --mpi=pmix."}
      - {phrase: "Call to ibv_", matches: failed}
      - {phrase: "RendezvousClosedError", strength: weak}
      - {phrase: Detected mismatch between collectives}
      - {phrase: "gloo", matches: 'Unable to find (address|interface)|connectFullMesh'}
      - {phrase: "Bootstrap : no socket interface found"}
      - {phrase: client socket has failed to connect to any}
      - {phrase: Waiting in store based barrier, strength: weak}
      # The remaining ranks print these when another rank has died, for any reason.
      - {phrase: Watchdog caught collective operation timeout, strength: weak}
      - {phrase: NCCL operations have failed or timed out, strength: weak}
      - {phrase: NCCL communicator was aborted, strength: weak}
      - {phrase: NCCL error, strength: weak}
      - {phrase: nccl, matches: 'nccl(System|Remote|Internal|UnhandledCuda)Error', strength: weak}
      - {phrase: Dist, matches: 'Dist(Backend|Network|Store)Error', strength: weak}
      - {phrase: RendezvousConnectionError, strength: weak}
      - {phrase: gloo, matches: 'Connection (closed|reset) by peer|Timed out', strength: weak}
      - {phrase: "RuntimeError: Socket Timeout", strength: weak}
      - {phrase: "RuntimeError: connect() timed out", strength: weak}
      - CUDA-aware MPI
      - {phrase: Invalid rank, matches: Error}
      - Distributed package doesn't have MPI
      - {phrase: "RuntimeError: No route to host"}
      - {phrase: "RuntimeError: Connection re", strength: weak}
      - {phrase: "ORTE", matches: '\bORTE (was unable|has lost|does not know)|An ORTE daemon', strength: weak}
      - not enough slots available in the system
      - {phrase: hostfile, matches: '(?i)Error: .*hostfile'}
      - Expected to mark a variable ready only once
      - {phrase: "NCCL WARN", matches: 'NET/(Socket|IB)|socketStartConnect|Connect to .* failed', strength: weak}
      - {phrase: has no attribute ', matches: "'(Namespace|Args\\w*)' object has no attribute '(world_size|rank|local_rank|gpu)'", says: The script did not find that it runs under a launcher.}
      - {phrase: Fatal error in , matches: 'P?MPI_Init', strength: weak}
      - {phrase: error occurred in MPI_Init, strength: weak}
      - c10d key-value store
      - {phrase: initialize distributed, matches: '(?i)(fail\w*|unable|could not|cannot) (to )?initialize distributed'}

  ddp-unused-parameters:
    title: Some parameters took no part in the loss
    fix: >-
      DistributedDataParallel waits for a gradient of every parameter. Remove or freeze the unused ones, or pass
      `find_unused_parameters=True`. In Lightning that is `strategy="ddp_find_unused_parameters_true"`, and in
      TrainingArguments `ddp_find_unused_parameters=True`.
    lesson: several-gpus/errors
    explains: [distributed-setup, python-error, cancelled]
    patterns:
      - Expected to have finished reduction in the prior iteration
      - has parameters that were not used in producing

  virtual-gpu-limit:
    title: The virtual GPU cannot do this
    fix: That is a limit of Kindling, not a mistake in the script. Run it on a cluster's real GPU.
    lesson: is-there-a-gpu/virtual-gpu
    patterns:
      - {phrase: Kindling's virtual GPU does not support, matches: 'support (?<what>.*?)\. That', says: "It has no {what}."}
      - {phrase: no attribute '_cuda_, matches: kindling_vgpu}
