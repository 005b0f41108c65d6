"""The receipts that a device sends up.

Only the fields in `shapes.py` can leave. Start at `send.py`.
"""
