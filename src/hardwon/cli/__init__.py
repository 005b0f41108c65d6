"""The command line.

A command parses its options, calls into a feature and renders the result. Start at `main.py`, which lists them all.
"""
