import sys

import torch


def facts(script: dict) -> dict:
    job = sys.modules["job"]
    return {
        "samples_in_step": job.report.last_step,
        "has_full_batch": job.report.last_step >= job.FULL_BATCH,
        "image_size": " by ".join(map(str, job.report.size)),
        "in_bf16": job.report.dtype == torch.bfloat16,
    }
