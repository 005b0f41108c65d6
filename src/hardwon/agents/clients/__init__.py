"""One module a client: its events, its answers and its tools.

Each has the members of `registry.Client`. Start at `claude_code.py`.
"""
