from observer import Observer

seen = Observer()


def facts(script: dict) -> dict:
    return seen.facts()
