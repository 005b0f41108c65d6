"""The MCP server: lessons for an agent that asks."""
