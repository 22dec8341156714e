"""With this folder on PYTHONPATH, every Python that a script starts has the same GPU, and the same confinement."""

import os

if os.environ.get("KINDLING_VIRTUAL_GPU_LIBRARY"):
    import kindling_vgpu

    kindling_vgpu.install_when_torch_is_imported()

if os.environ.get("KINDLING_PREFLIGHT_SCRATCH"):
    import kindling_preflight.confinement

    kindling_preflight.confinement.confine(os.environ["KINDLING_PREFLIGHT_SCRATCH"])
