"""The coding agents that hardwon works with.

Above this package, nothing knows a client's wire format. Start at `event.py`, then `clients/claude_code.py`.
"""
