"""Turns fixes, history and corrections into proposals.

Nothing here admits anything without a person. Start at `fix.py`.
"""
