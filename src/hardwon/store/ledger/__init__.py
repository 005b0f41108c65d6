"""The ledger: every receipt, in one database.

A receipt is never changed or dropped, though routine ones are packed into bundles. A hook writes to a spool
instead, and whoever reads the ledger folds the spools in. Start at `protocol.py`, then `database.py`.
"""
