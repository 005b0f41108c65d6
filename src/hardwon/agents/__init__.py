"""The coding agents that hardwon works with.

Above this package, only the demo, which plays a client, knows a wire format. Start at `event.py`, then
`clients/claude_code.py`.
"""
