"""Compares each choice in wheels.py with the lesson's table."""

import contextlib
import io
import runpy

# The lowest and highest capability, and the oldest driver.
NEEDS = {"cu126": (5.0, 9.0, 525), "cu130": (7.5, 12.0, 580)}
# The GPU's capability, and the node's driver.
NODES = {
    "V100": (7.0, 580),
    "T4": (7.5, 580),
    "A100": (8.0, 550),
    "RTX PRO 6000": (12.0, 580),
}


def outcome(wheel: str, capability: float, driver: int) -> str:
    if wheel not in NEEDS:
        return "you must choose cu126 or cu130"
    lowest, highest, oldest_driver = NEEDS[wheel]
    if driver < oldest_driver:
        return f"the driver is too old for {wheel}"
    if not lowest <= capability <= highest:
        return f"{wheel} has no kernels for the GPU"
    return f"{wheel} works"


ignored = io.StringIO()
with contextlib.redirect_stdout(ignored), contextlib.redirect_stderr(ignored):
    wheels = runpy.run_path("wheels.py")["WHEELS"]
for gpu, node in NODES.items():
    wheel = wheels.get(gpu)
    print(f"On the {gpu}, {outcome(wheel, *node)}.")
