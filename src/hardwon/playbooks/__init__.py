"""Workflows and playbooks, their runs, and the repository's profile.

Nothing is run without a person's say. Start at `records.py`, then `drafting.py`.
"""
