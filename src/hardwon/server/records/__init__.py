"""A project's lessons, reviews and cases, as rows and as a working copy.

A change is committed whole or not at all. Start at `change.py`.
"""
