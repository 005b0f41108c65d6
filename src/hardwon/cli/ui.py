"""`ui`."""

from __future__ import annotations

import threading
import webbrowser
from contextlib import suppress

import click

from hardwon.cli.console import Console, with_console
from hardwon.core.actor import Actor
from hardwon.store.layout import Layout


@click.command("ui")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@with_console
def ui_command(console: Console, port: int, no_browser: bool) -> None:
    """Review lessons and see their evidence in the browser. It serves this device only, until Ctrl-C."""
    serve(console, console.workspace.layout, console.actor, port=port, browser=not no_browser)


def serve(console: Console, layout: Layout, actor: Actor, *, port: int, browser: bool) -> None:
    from hardwon.web.serve import LocalServer

    server = LocalServer(layout, actor, port, lambda link: console.notice(f"For another browser: {link}"))
    access = server.access
    console.say(f"Open {access.link}", "The link works once. Ctrl-C stops the server.")
    if actor.is_agent:
        console.notice("This is an agent's environment, so the pages are read-only.")
    console.result({"url": access.link, "api_token": access.api_token, "read_only": actor.is_agent})
    if browser and not actor.is_agent:  # A text browser would keep this thread.
        threading.Thread(target=webbrowser.open, args=(access.link,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
