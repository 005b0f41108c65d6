"""Calls to the git program."""
