"""Review comments on merged pull requests, as a source of lessons.

`github.py` and `saved.py` read them, `comments.py` picks those that count, and `source.py` shows them to a model.
"""
