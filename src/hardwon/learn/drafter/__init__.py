"""Drafts a guard from a fix, or declines with a reason.

Each draft is proved on the fix itself. Start at `draft.py`.
"""
