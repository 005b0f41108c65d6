"""What waits for a person, and the views across features: status, details, why, doctor and a fresh report.

It keeps no state of its own: each item is read from its feature. Start at `items.py`.
"""
