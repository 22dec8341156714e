def facts(script: dict) -> dict:
    plain = script["plain"]
    return {"error": plain["error"], "gradient_size": plain["size"], "largest_piece": max(plain["pieces"])}
