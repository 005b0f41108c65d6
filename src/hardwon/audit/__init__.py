"""Finds lessons that no longer hold, and carries out what a person decides about them.

Running it changes no lesson. Start at `run.py`, then `dispositions.py`.
"""
