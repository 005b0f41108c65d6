"""`ui`."""

from __future__ import annotations

import threading
import webbrowser
from contextlib import suppress

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.options import Number

no_browser_option = click.option("--no-browser", is_flag=True, help="Only print the link to the pages.")


@click.command("ui")
@click.option("--port", type=Number(65535, least=0), default=0, help="Default: any free one.")
@no_browser_option
@with_console
def ui_command(console: Console, port: int, no_browser: bool) -> None:
    """Review lessons and see their evidence in the browser. It serves this device only, until Ctrl-C."""
    from hardwon.web.serve import LocalServer

    layout, actor = console.workspace.layout, console.actor
    server = LocalServer(layout, actor, port, lambda link: console.notice(f"For another browser: {link}"))
    access = server.access
    console.say(f"Open {access.link}", "The link works once. Ctrl-C stops the server.")
    if actor.is_agent:
        console.notice("This is an agent's environment, so the pages are read-only.")
    console.result({"url": access.link, "api_token": access.api_token, "read_only": actor.is_agent})
    if not (no_browser or actor.is_agent):
        open_browser(access.link)
    with suppress(KeyboardInterrupt):
        server.run()


def open_browser(link: str) -> None:
    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()  # A text browser blocks.
