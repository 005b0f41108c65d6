"""Calls to the git program.

Each takes its command line and environment from `run.py`, which is where to start.
"""
