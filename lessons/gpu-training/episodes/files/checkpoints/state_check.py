import sys


def facts(script: dict) -> dict:
    return sys.modules["two_jobs"].outcome
