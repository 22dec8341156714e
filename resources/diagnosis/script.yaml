# Causes in the Python script.
format: 1
causes:
  device-mismatch:
    title: Tensors are on different devices
    fix: >-
      Move the model, the inputs and the labels with `.to(device)`, and keep the result: `x = x.to(device)`. Give new
      tensors `device=x.device`. Call `.cpu()` before `.numpy()`.
    lesson: training-loop/device-mismatch
    explains: [dtype-mismatch]
    patterns:
      - Expected all tensors to be on the same device
      - {phrase: should be the same, matches: 'type \(torch\.cuda\.\w+\) and \w+ type \(torch\.\w+\)|type \(torch\.\w+\) and \w+ type \(torch\.cuda\.|type \((CUDA\w+\) and \w+ type \(CPU|CPU\w+\) and \w+ type \(CUDA)'}
      - {phrase: Expected object of, matches: '(?i)of (backend|device type) |of type torch\.(cuda\.\w+ but found type torch\.\w+ |\w+ but found type torch\.cuda)'}
      - {phrase: expected device, matches: '(?i)expected device \S+ (and dtype \w+ )?but got'}
      - {phrase: is on CPU, matches: 'but expected (it|them) to be on GPU'}
      - must be on the current device
      - are not at the same device
      - indices should be either on cpu or on the same device
      - arguments are located on different GPUs
      - to have the same device as tensor
      - must have its parameters and buffers on device
      - device type for generator but found
      - should be a 1D CPU int64 tensor
      - only dense CPU tensors can be pinned
      - is not on the expected device
      - Tensors must be CUDA and dense
      - No backend type associated with device type cpu
      - {phrase: to numpy. Use Tensor.cpu(), says: NumPy cannot read the GPU's memory.}
      - {phrase: must be a CUDA tensor}
      - {phrase: must be on CUDA}
      - {phrase: "Expected x.is_cuda()"}
      - cannot be accessed from Triton
      - {phrase: different devices, matches: Error}
      - {phrase: on the same device, matches: Error}

  dtype-mismatch:
    title: Tensors are of different types
    fix: >-
      NumPy makes float64 and models hold float32, so call `.float()` on the inputs. Class labels must be `.long()`.
      If one type is Half or BFloat16, move the line into the `autocast` block, and leave the model in float32.
    lesson: mixed-precision/autocast
    patterns:
      - {phrase: should be the same, matches: 'Input type \('}
      - must have the same dtype
      - to have the same dtype
      - expected scalar type
      - Expected object of scalar type
      - to have the same type as tensor
      - expected target dtype
      - {phrase: Found dtype, matches: but expected}
      - one of the following scalar types
      - can't be cast to the desired output type
      - requires the source and destination dtypes match
      - must have the type torch.
      - {phrase: not implemented for ', matches: '" not implemented for ''\w+'''}
      - {phrase: Error, matches: '(?i)(Type|Value|Runtime|Assertion)Error: .*\b(expected|only supports?|must be|unsupported)\b.{0,50}\b(fp16|bf16|b?float16|half|fp32|float32|ScalarType)\b', unless: 'autocast|bf16/gpu|capability|Ampere|device|unscale'}
      - {phrase: uniform dtype}
      - {phrase: must be tensors with, matches: long}

  shape-mismatch:
    title: Tensor shapes do not match
    fix: >-
      Print `.shape` just before the failing line, and compare it with what the layer expects. After convolutions, the
      first linear layer needs channels × height × width features.
    lesson: training-loop/shape-mismatch
    patterns:
      - phrase: shapes cannot be multiplied
        matches: '\(\d+x(?<given>\d+) and (?<wanted>\d+)x\d+\)'
        says: The input has {given} features, and the layer takes {wanted}.
      - shapes cannot be multiplied
      - "size mismatch, m1"
      - mat1 dim 1 must match mat2 dim 0
      - must have same reduction dim
      - must match the size of tensor
      - must match the existing size
      - is invalid for input of size
      - to match target batch_size
      - Sizes of tensors must match
      - stack expects each tensor to be equal size
      - channels instead
      - must be the same as input size
      - doesn't match the broadcast shape
      - Dimension out of range
      - Output size is too small
      - Kernel size can't be greater than actual input size
      - multi-target not supported
      - must be equal to input_size
      - Given normalized_shape=
      - Expected size for first two dimensions of batch2
      - Expected target size
      - inconsistent target size
      - inconsistent tensor size
      - more than 1 value per channel
      - Tensors must have same number of dimensions
      - does not match the shape of the indexed tensor
      - running_mean should contain
      - {phrase: Using a target size, matches: ValueError}
      - {phrase: input, matches: '(?i)Error: expected (\dD|\d-dimensional) .*input'}
      - could not be broadcast together
      - cannot reshape
      - too many indices for
      - {phrase: shape mismatch, matches: Error}
      - {phrase: "Shape mismatch, "}
      - {phrase: Error while processing rearrange}
      - {phrase: "size mismatch (got input"}
      - Trying to resize storage that is not resizable
      - only batches of spatial targets supported
      - the number of sizes provided

  device-assert:
    title: A GPU kernel got a label or an index that is out of range
    fix: >-
      Labels must run from 0 to the number of outputs minus 1, and token ids must be below the embedding's size. A real
      GPU reports this late, at the wrong line: run on the CPU, or with CUDA_LAUNCH_BLOCKING=1, to find the right one.
    lesson: training-loop/shape-mismatch
    explains: [python-error, cuda-oom, cudnn-mismatch, distributed-setup, gpu-fault]
    patterns:
      - {phrase: t < n_classes, says: A label is not one of the model's classes.}
      - {phrase: input_val, matches: Assertion, says: "BCELoss was given values outside 0 to 1. BCEWithLogitsLoss takes any."}
      - {phrase: Assertion `, matches: 'block: \[.*failed'}
      - device-side assert triggered
      - an illegal memory access was encountered
      - {phrase: is out of bounds, matches: 'IndexError: Target'}
      - "IndexError: index out of range in self"
      - Class values must be smaller than num_classes

  nan-loss:
    title: The loss stopped being a number
    fix: >-
      Lower the learning rate, and clip gradients. In fp16 use a GradScaler, or use bf16. Check the data for NaN, and
      the model for a log or a division of 0.
    lesson: mixed-precision/nan
    explains: [python-error, device-assert, time-limit, cancelled]
    outlived_after: 1
    patterns:
      - phrase: nan
        matches: '(?i)loss\w*[''"]?\s*(is|was|became|[:=])?\s*[''"(\[]?(tensor\()?-?nan\b'
        unless: '(?i)(best|min|lowest|prev\w*)[ _a-z]{0,12}loss\w*\W+nan|skip'
      - {phrase: "loss: inf", matches: &infinite '(?i)loss\W{1,4}inf(inity)?\b', unless: &best '(?i)best|min|lowest|prev|skip'}
      - {phrase: loss inf, matches: *infinite, unless: *best}
      - {phrase: loss=inf, matches: *infinite, unless: *best}
      - {phrase: loss = inf, matches: *infinite, unless: *best}
      - {phrase: loss is inf, matches: '(?i)is inf(inite)?\b'}
      - {phrase: nan, matches: '(?i)\bnan (loss|detected in loss|in loss)', unless: '(?i)\bno\b|skip|check'}
      - {phrase: non-finite loss, unless: '(?i)skip'}
      - loss is not finite
      - returned nan values in its
      - {phrase: Input contains NaN, strength: weak}
      - loss scale already at minimum
      - Minimum loss scale reached
      - {phrase: probability tensor contains either}
      - {phrase: found invalid values, strength: weak}
      - {phrase: NaN, matches: '(?i)(FloatingPoint|Value|Runtime|Assertion)Error: .*\b(loss|grad\w*).{0,30}\b(nan|non-finite)\b|Error: .*\bnan\b.{0,30}(loss|grad)'}
      - {phrase: nan, matches: '(?i)^\W*train\w*[/_.][\w/.]+\s*[:=]\s*-?nan\b', unless: '(?i)acc|auc|dice|iou|f1|prec|rec', strength: weak}

  amp-api:
    title: Mixed precision is called in a way that this PyTorch does not support
    fix: >-
      `torch.autocast("cuda", dtype=…)` works from 1.10 on. The scaler is `torch.amp.GradScaler("cuda")` from 2.3 on, and
      `torch.cuda.amp.GradScaler()` in all of them. Keep the model in float32. bf16 needs capability 8.0, and no scaler.
    lesson: environment/old-pytorch
    explains: [python-import, dtype-mismatch]
    raised_in: 'amp/grad_scaler\.py'
    patterns:
      - {phrase: has no attribute, matches: "module 'torch[.\\w]*' has no attribute '(GradScaler|autocast|amp|custom_fwd|custom_bwd|is_autocast_available)'"}
      - {phrase: cannot import name, matches: "name '(GradScaler|autocast|amp|custom_fwd|custom_bwd)' from '(torch|apex)"}
      - {phrase: No module named 'torch., matches: 'torch(\.cuda)?\.amp'}
      - {phrase: "'device_type'", matches: TypeError}
      - {phrase: unexpected keyword argument, matches: 'autocast|GradScaler'}
      - unsupported autocast device_type
      - Attempting to unscale FP16 gradients
      - unscale_() has already been called
      - unscale_() is being called after step()
      - No inf checks were recorded
      - Attempted step but _scale is None
      - unsafe to autocast
      - Device does not support bfloat16
      - {phrase: without overflow, matches: 'Half', title: A number is too large for fp16, fix: "fp16 ends at 65,504. For a mask, use `torch.finfo(scores.dtype).min` or `-math.inf`."}
      - {phrase: _amp_foreach_non_finite_check, matches: not implemented}

  bad-checkpoint:
    title: The checkpoint cannot be loaded
    fix: >-
      If it is truncated, the job ended while writing it: go back to the one before, and from now on save under another
      name and rename. If its keys or sizes differ, build the model as it was when saved.
    lesson: checkpoints/saving
    explains: [shape-mismatch, python-error]
    raised_in: 'torch/serialization\.py'
    patterns:
      - PytorchStreamReader failed
      - Error(s) in loading state_dict
      - loaded state dict contains a parameter group
      - loaded state dict has a different number of parameter groups
      - {phrase: Weights only load failed, says: "From 2.6 on, torch.load reads only tensors and plain values unless told `weights_only=False`."}
      - UnpicklingError
      - "EOFError: Ran out of input"
      - unexpected EOF, expected
      - Invalid magic number; corrupt file
      - storage has wrong
      - Can't get attribute '_rebuild
      - {phrase: KeyError, matches: "KeyError: '(\\w+_)?state_dict'"}
      - Error while deserializing header
      - is a zip archive (did you mean to use torch.jit.load
      - invalid load key
      - {phrase: HeaderTooLarge}
      - Unable to load weights from pytorch checkpoint
      - File is not a zip file
      - {phrase: "Attempted to read a PyTorch file with version"}

  host-oom:
    title: The job ran out of RAM
    fix: >-
      This is the node's memory, not the GPU's. Ask for more with --mem, or use fewer DataLoader workers, and read data
      as it is needed instead of all at once.
    fix_here: >-
      This is this computer's RAM, which holds a virtual GPU's tensors too. Use a smaller batch or less data, or make a dry
      run (--dry), which needs no RAM for them.
    fix_at_site: The option is `{memory_option}`.
    lesson: memory/host-memory
    explains: [python-error, dataloader-shm, distributed-setup, cancelled]
    patterns:
      - {phrase: oom-kill, unless: &none '(?i)\b(0|no) oom|oom.kill\w*\W+0\b|--oom-kill', strength: final}
      - {phrase: oom_kill, unless: *none, strength: final}
      - {phrase: Exceeded job memory limit, unless: at some point, strength: final}
      - {phrase: exceeded memory limit, strength: final}
      - {phrase: Exceeded step memory limit, unless: at some point, strength: final}
      - {phrase: ": Out Of Memory", matches: 'tasks? [-,\d]+: Out Of Memory', strength: final}
      - {phrase: OUT_OF_ME, matches: '(?<![\w,=])OUT_OF_ME(MORY|\+)', strength: final}
      - "killed by signal: Killed"
      - DefaultCPUAllocator
      - std::bad_alloc
      - "[Errno 12]"
      - {phrase: MemoryError, matches: '(?<!OutOf)MemoryError(:|$)'}
      - {phrase: Killed, matches: '(^|\]|line \d+: +\d+ |tasks? [-,\d]+: )Killed\b'}
      - {phrase: SIGKILL, matches: 'received by PID|terminated with signal', strength: weak}
      - {phrase: killed (signal 9), strength: weak}
      - {phrase: exitcode, matches: 'failed \(exitcode: -9\)|exitcode +: -9 ', strength: weak}
      - {phrase: return code = -9, strength: weak}
      - {phrase: died with <Signals.SIGKILL, strength: weak}
      - {phrase: Cannot allocate memory, unless: 'ibv_|NCCL'}
      - node running low on memory
      - {phrase: Unable to allocate, matches: 'Unable to allocate [\d.]+ [KMGT]iB'}
      - "zsh: killed"
      - Killed signal terminated program

  dataloader-shm:
    title: The DataLoader's workers ran out of shared memory
    fix: >-
      Workers pass batches through /dev/shm. Use fewer workers, a lower `prefetch_factor` or smaller batches. In a
      container, make /dev/shm larger.
    lesson: memory/host-memory
    explains: [python-error, disk-quota]
    patterns:
      - insufficient shared memory
      - out of shared memory
      - "killed by signal: Bus error"
      - unable to write to file </torch_
      - unable to open shared memory object
      - unable to allocate shared memory
      - {phrase: </torch_, matches: unable to}
      - {phrase: /dev/shm, matches: '(?i)no space left|error while creating shared memory'}

  open-file-limit:
    title: The script has too many files open
    fix: >-
      Each tensor from a DataLoader's worker holds a file open for as long as you keep it, so keep a `.clone()`. Or use
      fewer workers, call `torch.multiprocessing.set_sharing_strategy("file_system")`, or raise `ulimit -n`.
    lesson: memory/host-memory
    explains: [python-error, dataloader-shm, file-not-found, bad-checkpoint]
    patterns:
      - received 0 items of ancdata
      - Too many open files

  bad-arguments:
    title: The script refused its command line
    fix: Compare the command with the script's `--help`. An empty variable, or a broken line, makes an option lose its value.
    lesson: first-job/first-error
    explains: [python-error, distributed-setup]
    raised_in: '/argparse\.py|hf_argparser\.py|override_parser/'
    patterns:
      - phrase: ": error: unrecognized arguments: "
        matches: 'arguments: .*--local[-_]rank'
        says: The launcher adds --local-rank, and the script does not take it.
        fix: Start it with torchrun, and read `int(os.environ["LOCAL_RANK"])` in the script.
      - {phrase: ": error: ", matches: '\S+: error: (?<what>unrecognized arguments|the following arguments|argument \S+:|ambiguous option|one of the arguments)', unless: '^s(batch|run|alloc)|conda|mamba'}
      - {phrase: ".py: error: "}
      - Some specified arguments are not used by the HfArgumentParser
      - {phrase: Could not override ', matches: "^(\\S+: )?Could not override '"}
      - {phrase: "Error: No such option"}
      - Unknown command line flag
      - override_grammar
      - {phrase: "Could not append to config"}
      - {phrase: "is not in struct", matches: "Key '", strength: weak}
      - {phrase: local, matches: '(?i)(Error|error): .*[''"]-{0,2}local-rank', says: "The launcher adds --local-rank, and the script does not take it.", fix: 'Start it with torchrun, and read `int(os.environ["LOCAL_RANK"])` in the script.'}
      - "Error: Missing option"
      - "Error: Missing argument"
      - "Could not consume arg"
      - Non-existent config key
      - "Error: No such command"
      - "Error: Invalid value for"
      - "Error: Got unexpected extra argument"

  # Any other traceback is this too.
  python-error:
    title: The script raised an exception
    fix: >-
      The traceback's last line says what went wrong, and the last of your own files in it says where.
    lesson: training-loop/five-lines
    patterns:
      - {phrase: "Error: ", matches: '^(\w+\.)*[A-Z][a-z]\w*Error: ', strength: weak, without_traceback: true}
      - phrase: does not have a deterministic implementation
        matches: 'Error: (?<kernel>.+) does not have'
        says: "{kernel} is not deterministic."
        title: An operator has no deterministic version on a GPU
        fix: Call `torch.use_deterministic_algorithms(True, warn_only=True)`, or use another layer.
      - phrase: not deterministic because it uses CuBLAS
        unless: Warning
        title: Deterministic mode needs a setting for cuBLAS
        fix: Export CUBLAS_WORKSPACE_CONFIG=:4096:8 before Python starts.
      - phrase: RNN backward can only be called in training mode
        title: An RNN was in evaluation mode during its forward pass
        fix: Call `.train()` again after each `.eval()`. For gradients in evaluation mode, turn cuDNN off with `torch.backends.cudnn.flags(enabled=False)`.
      - phrase: Cannot re-initialize CUDA in forked subprocess
        title: A forked process, such as a DataLoader's worker, used the GPU
        fix: Let the data set return tensors on the CPU, and move each batch in the training loop.
      - phrase: EOF when reading a line
        title: The script waits for typed input, and a job has no keyboard
        fix: Take the value from the command line instead of `input()`.
      - {phrase: " errored: ", matches: 'Run \w+ errored: (?<what>.*)', says: "{what}"}
      - {phrase: Segmentation fault, strength: weak}
      # These only say that another process died.
      - {phrase: exited unexpectedly, matches: DataLoader, strength: weak}
      - {phrase: ChildFailedError, strength: weak}
      - {phrase: ProcessExitedException, strength: weak}
      - {phrase: CalledProcessError, matches: 'python|torchrun|deepspeed', strength: weak}

  # These show that something failed. Any other match says more.
  unknown-failure:
    title: The job failed, for a reason that Kindling does not know
    fix: Read the quoted line and the lines just above it. If they do not help, send them to your site's support with the job's id.
    fix_here: Read the quoted line and the lines just above it.
    lesson: first-job/first-error
    patterns:
      - {phrase: (core dumped), strength: fallback}
      - {phrase: Bus error, strength: fallback}
      - {phrase: Floating point exception, strength: fallback}
      - {phrase: "terminate called ", strength: fallback}
      - {phrase: Fatal Python error, strength: fallback}
      - {phrase: "srun: error: ", matches: 'tasks? [-,\d]+: |Unable to create step|launch failed', strength: fallback}
      - {phrase: "fork: Resource temporarily unavailable", strength: fallback}
      - {phrase: "slurm_script: line ", unless: 'warning:|ulimit', strength: fallback}
      - {phrase: "slurmstepd", matches: 'slurmstepd\S*: (fatal|error: .*(launch|execve|prolog|Job \d+ exceeded))', strength: fallback}
      - {phrase: "Exited with exit code", strength: fallback}
      - {phrase: "error", matches: '^ {0,2}(ERROR: |error: |Error: |\[E\] |make: \*\*\*)', unless: "dependency resolver|ld\\.so", strength: fallback}
      - {phrase: "fatal", matches: '^(FATAL|Fatal)\b|: fatal error: ', strength: fallback}
      - {phrase: failed with, matches: 'failed with (exit ?)?code:? ?[1-9]', strength: fallback}
      - {phrase: FAILED, matches: '(?i:state)\W+FAILED|^\d[\d_.]*[ |].*[ |]FAILED\b', strength: fallback}
      - {phrase: "srun: error: ", unless: 'ignor|PMK_KVS', strength: fallback}
      - {phrase: "srun: fatal: ", strength: fallback}
      - {phrase: Execution halted, strength: fallback}
      - {phrase: "Assertion `", matches: failed, strength: fallback}
      - {phrase: "ERROR ~ ", strength: fallback}
      - {phrase: Error executing job with overrides, strength: fallback}
      - {phrase: ERROR, matches: '(^|\]|\bLLVM |\bMPICH )ERROR\b', unless: 'ld\.so|dependency resolver', strength: fallback}
      - {phrase: "[error] ", strength: fallback}
