"""Whether what a lesson watches has changed since its review, and whether what a text names is still there.

For a watch only commits count, and never file times or formatting. Start at `judge.py`, or at `references`.
"""
