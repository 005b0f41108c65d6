"""What a guard would have flagged in past commits.

It reads history and never touches the work tree. Start at `run.py`.
"""
