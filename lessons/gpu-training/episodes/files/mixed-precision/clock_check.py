import sys


def facts(script: dict) -> dict:
    work = sys.modules["work"]
    return {
        "seconds": work.result["seconds"],
        "true_seconds": work.result["true"],
        "share_of_true_time": work.result["seconds"] / work.result["true"],
        "waited": work.result["waited"],
        "warmed_up": len(work.calls) > 1,
    }
