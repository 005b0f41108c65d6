"""The MCP server: lessons for an agent that asks.

An agent can read and propose here, and never decide. Start at `tools.py`.
"""
