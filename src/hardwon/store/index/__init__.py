"""The index: all that a hook needs, worked out ahead.

It is derived, and never changes once built: sync builds the next one aside. Start at `reader.py`.
"""
