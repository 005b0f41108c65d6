"""Spools: the files to which hooks append their receipts, one an attempt.

No receipt is lost between here and the ledger. Start at `events.py`.
"""
