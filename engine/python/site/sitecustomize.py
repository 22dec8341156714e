"""With this folder on PYTHONPATH, Python has the virtual GPU that KINDLING_VIRTUAL_GPU describes, if it is set."""

import os

if os.environ.get("KINDLING_VIRTUAL_GPU"):
    import kindling_vgpu

    kindling_vgpu.install_when_torch_is_imported()
