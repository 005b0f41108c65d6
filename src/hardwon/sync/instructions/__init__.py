"""Reads instruction files, such as AGENTS.md, as lessons.

Start at `reader.py`; `file_names.py` says which files those are.
"""
