"""Work that the hook starts beside an attempt, in a process of its own.

It waits for none of it but the index, and for that only briefly. Start at `index.py`.
"""
