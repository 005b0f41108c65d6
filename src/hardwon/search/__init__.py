"""Finds lessons by path, words and meaning, and passages of documents for `ask`.

Everything works without the embedding model, by words alone. Start at `near.py` and `ranking.py`.
"""
