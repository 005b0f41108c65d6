"""Keeps the index in step with instruction files, lessons and reviews.

A file that cannot be read never takes its earlier lessons out of force. Start at `run.py`, then `rebuild.py`.
"""
