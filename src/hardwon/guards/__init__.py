"""Runs guards: on a change, on a command, on a tree and on history.

A guard fires only on what a change adds, and one that could not look says so. Start at `judge.py`.
"""
