"""What every request passes: who sent it, its limits, its scope and its failure.

Start at `entry_checks.py`.
"""
