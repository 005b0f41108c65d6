"""Whether what a lesson watches has changed since its review.

Only commits count, and never file times or formatting. Start at `judge.py`.
"""
