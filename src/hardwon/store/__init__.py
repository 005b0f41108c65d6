"""Where things are stored: lessons and reviews on disk, settings, the index, spools and the ledger.

Text in git is the truth, and the index can be deleted at any time. Start at `layout.py`, then `shelf.py`: a
shelf is one scope's folder of lesson, skill and review files.
"""
