"""The repository's profile: what a scan finds, protected paths, the recipe and the repo-map.

Start at `overview.py`.
"""
