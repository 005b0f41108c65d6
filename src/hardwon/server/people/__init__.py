"""Workspaces, members, tokens and the audit log.

Nobody gives more than they have, and only tokens' hashes are stored. Start at `access.py`.
"""
