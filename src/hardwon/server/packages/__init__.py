"""Cutting, signing and rolling out packages.

The format is in `team/packages/format.py`. Start at `cutting.py`, then `issuing.py`.
"""
