"""Keeps an agent out of protected and guarded paths, and away from what would switch hardwon off.

Start at `judge.py` and `off_limits.py`.
"""
