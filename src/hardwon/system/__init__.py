"""Git, files, locks and processes, with no knowledge of lessons.

A file is written whole or not at all, and a lock ends with its process. Start at `files.py` and `git/run.py`.
"""
