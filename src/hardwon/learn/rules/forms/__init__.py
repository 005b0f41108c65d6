"""The plain forms of rule that the built-in drafter knows.

`bans.py`, `protected.py` and `duties.py` each read a `Sentence` and give guards. `patterns.py` makes a pattern
of a literal, and `places.py` finds a path in the repository. A rule that does not fit is left to a model.
"""
