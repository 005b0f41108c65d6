"""Finds lessons that no longer hold, and carries out what a person decides about them.

Running it changes no lesson. Start at `flags.py`, which lists the kinds of finding (one is a `Flagged`),
then `run.py` and `dispositions.py`.
"""
