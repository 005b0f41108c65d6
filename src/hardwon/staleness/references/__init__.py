"""Paths, symbols and targets that a text names and the repository lacks.

Start at `dead.py`.
"""
