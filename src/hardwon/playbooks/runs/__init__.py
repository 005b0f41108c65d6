"""Runs an agent on an issue, in a worktree of its own.

Start at `launch.py`.
"""
