"""The assessment: from the ledger's events to an outcome for each attempt and guard.

It is derived, and can be made again from the ledger. Start at `assessment.py`, then `outcomes.py`.
"""
