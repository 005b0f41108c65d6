"""Skills: lessons with a name, which can be switched on and off by scope.

Start at `catalogue.py`.
"""
