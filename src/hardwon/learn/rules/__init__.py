"""Turns the rules of instruction files into proposed guards.

Start at `run.py`. `finding.py` finds the rules, `drafter.py` drafts the plain ones, `proposing.py` takes any
drafter's answers, and `states.py` says what has become of each rule.
"""
