"""`mcp`."""

from __future__ import annotations

import os
import sys

import click

from hardwon.cli.terminal.console import Console, with_console


@click.command("mcp")
@click.option("--drafting", is_flag=True, hidden=True)  # For the client that `learn --agent` starts.
@with_console
def mcp_command(console: Console, drafting: bool) -> None:
    """Serve lessons to an agent over MCP, on standard input and output. `hardwon init` wires it."""
    from hardwon.mcp.server import serve

    console.hush()
    if sys.stdin.isatty():
        console.notice("This is a server that an agent starts. It waits for MCP requests; Ctrl-D ends it.")
    serve(os.path.abspath(console.folder), drafting=drafting)
