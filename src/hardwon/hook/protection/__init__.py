"""Keeps an agent out of protected paths, and away from what would switch hardwon off.

Start at `paths.py` and `off_limits.py`.
"""
