"""Duties in the hook. `guards/duties.py` has the rule.

`plans.py` and `results.py` take down what each call does, and `history.py` reads that back as steps. `judging.py` is
loaded only for a commit, a push or a stop, and for a client that has to be told ahead.
"""
