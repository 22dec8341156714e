"""Runs on_virtual_gpu.py, whose tests need a Python that was started with the card plugged in."""

from pathlib import Path

CHECKS = Path(__file__).with_name("on_virtual_gpu.py")


def test_it_behaves_as_cuda(kindling):
    source = f"import pytest\nraise SystemExit(pytest.main(['-q', '-p', 'no:cacheprovider', {str(CHECKS)!r}]))"
    run = kindling.script(source, on="virtual:toy")
    assert run["status"] == "succeeded", run["log"]


def test_a_dry_run_sizes_what_no_laptop_holds(kindling):
    source = """
        import torch
        huge = torch.ones(70 * 2**30, dtype=torch.uint8, device="cuda")
        assert torch.cuda.memory_allocated() == 70 * 2**30
        huge + 1
    """
    run = kindling.script(source, "--dry", on="virtual:a100")
    assert run["cause"] == "cuda-oom"
    assert "Tried to allocate 70.00 GiB" in run["message"]
