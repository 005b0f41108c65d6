"""`server`."""

from __future__ import annotations

import getpass
import importlib.util
import signal
import sys
from contextlib import closing, suppress

import click

from hardwon.cli.console import Console, with_console
from hardwon.core.errors import HardwonError
from hardwon.server.settings import DEFAULT_PORT, Settings

_EXTRA = ("sqlalchemy", "alembic", "psycopg", "prometheus_client", "limits")


@click.group("server")
def server_command() -> None:
    """Run a team server: on SQLite, or on the PostgreSQL that HARDWON_DATABASE_URL names."""


@server_command.command("init")
@click.option("--workspace", default="team", show_default=True, metavar="NAME")
@click.option("--owner", metavar="NAME", help="A name or an email address. Default: your login.")
@with_console
def init(console: Console, workspace: str, owner: str | None) -> None:
    """Make a workspace, and its owner's token and sign-in link."""
    settings = _settings()
    from hardwon.server import tokens
    from hardwon.server.node import open_database
    from hardwon.server.workspaces import create_workspace

    with closing(open_database(settings)) as database, database.writing() as db:
        id, member = create_workspace(db, workspace, owner or getpass.getuser())
        token = tokens.issue(db, member, "personal", "first token")
        link = tokens.issue(db, member, "link", "first sign-in")
    url = f"{settings.public_url or f'http://127.0.0.1:{DEFAULT_PORT}'}/signin?token={link.secret}"
    console.say(
        f"Made the workspace `{workspace}` in {database}.",
        f"Its owner's token, shown only now, until {token.expires[:10]}:\n  {token.secret}",
        f"Start it with `hardwon server run`, then sign in. This link works once:\n  {url}",
    )
    console.result({"workspace": id, "token": token.secret, "expires": token.expires, "link": url})


@server_command.command("run")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, metavar="N")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="To listen on.")
@with_console
def run(console: Console, port: int, host: str) -> None:
    """Migrate the database if need be, and serve until stopped. Logs go to standard error, as JSON."""
    settings = _settings()
    from hardwon.server.node import Node
    from hardwon.server.serve import Server, log_as_json

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that the working copies are removed.
    with closing(Node(settings)) as node, suppress(KeyboardInterrupt):
        server = Server(node, host, port)
        console.say(f"Serving {node.database} at {server.url}")
        console.result({"url": server.url})
        log_as_json()
        server.run()


def _settings() -> Settings:
    if not all(map(importlib.util.find_spec, _EXTRA)):
        raise HardwonError(
            "The server's libraries are not installed.",
            "Install hardwon with them: `pipx install '.[server]'`.",
        )
    return Settings.from_environment()
