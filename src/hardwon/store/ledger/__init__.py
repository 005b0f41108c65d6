"""The ledger: every receipt, in one database that is only added to.

Only readers open it, never a hook. Start at `protocol.py`, then `database.py`.
"""
