"""The command line.

A command parses, calls one function and renders its result. Start at `main.py`, which lists them all.
"""
