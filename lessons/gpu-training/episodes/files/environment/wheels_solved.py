# For each node, choose "cu126" or "cu130".
WHEELS = {
    "V100": "cu126",  # capability 7.0, driver 580
    "T4": "cu130",  # capability 7.5, driver 580
    "A100": "cu126",  # capability 8.0, driver 550
    "RTX PRO 6000": "cu130",  # capability 12.0, driver 580
}
