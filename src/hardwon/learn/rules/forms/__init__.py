"""The plain forms of rule that the built-in drafter knows. A rule that fits none is left to a model.

`bans.py`, `implied.py`, `protected.py` and `duties.py` each read a `Sentence` and give guards. `patterns.py`
makes a pattern of a literal, and `places.py` finds a path in the repository.
"""
