"""`hardwon check`: the guards on what git shows, and changes that weaken one.

It judges a file by the same function as the hook. Start at `run.py`.
"""
