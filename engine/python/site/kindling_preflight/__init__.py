"""Rehearses a script: a dry run of its first steps that changes nothing outside a scratch folder.

app/core/preflight starts it, and turns its reports into verdicts.
"""
