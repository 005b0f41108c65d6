"""The MCP server: lessons for an agent that asks.

An agent can read and propose here, and never decide. Start at `tools.py`.

Each call reads the repository as it is then. Outside a repository the server still starts, and each call says why
it cannot help. A test keeps the whole `tools/list` answer under 5,000 characters, since agents pay for it.
"""
