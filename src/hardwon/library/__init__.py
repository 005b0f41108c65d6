"""The repository's documents, their reviews, and `ask`.

A review covers one exact text, and an answer cites its passages. Start at `pages.py`.
"""
