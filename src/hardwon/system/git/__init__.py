"""Calls to the git program.

Every call goes through `run.py`, which is where to start.
"""
