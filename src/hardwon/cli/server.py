"""`server`."""

from __future__ import annotations

import getpass
import importlib.util
import signal
import sys
from contextlib import closing, suppress

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.options import Number
from hardwon.core.errors import HardwonError
from hardwon.server.settings import DEFAULT_PORT, Settings

_EXTRA = ("sqlalchemy", "alembic", "psycopg", "prometheus_client", "limits")
_OTHER_PORT = "If the server listens on another port, put that in the address."
_link_port = click.option(
    "--port",
    type=Number(65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="N",
    help="For the link, unless HARDWON_SERVER_URL is set.",
)


@click.group("server")
@with_console
def server_command(console: Console) -> None:
    """Run a team server: on SQLite, or on the PostgreSQL that HARDWON_DATABASE_URL names."""


@server_command.command("init")
@click.option("--workspace", default="team", show_default=True, metavar="NAME")
@click.option("--owner", metavar="NAME", help="A name or an email address. Default: your login.")
@_link_port
@with_console
def init(console: Console, workspace: str, owner: str | None, port: int) -> None:
    """Make a workspace, and its owner's token and sign-in link."""
    settings = _settings()
    from hardwon.server.node import open_database
    from hardwon.server.people import tokens
    from hardwon.server.people.workspaces import create_workspace

    with closing(open_database(settings)) as database, database.writing() as db:
        id, member = create_workspace(db, workspace, owner or _login())
        token = tokens.issue(db, member, "personal", "first token")
        link = tokens.issue(db, member, "link", "first sign-in")
    url = settings.sign_in_link(link.secret, f"http://127.0.0.1:{port}")
    console.say(
        f"Made the workspace `{workspace}` in {database}.",
        f"Its owner's token, shown only now, until {token.expires[:10]}:",
        f"  {token.secret}",
        "",
        f"1. Start the server: hardwon server run{'' if port == DEFAULT_PORT else f' --port {port}'}",
        "2. Sign in. This link works once; `hardwon server link` makes another.",
        f"     {url}",
        f"3. In a clone, log in with the token: hardwon team login {url.partition('/signin')[0]}",
        "4. Run `hardwon team bind` there. It gives a link that makes the repository's project.",
        "5. Invite people under Members.",
        *([] if settings.public_url else ["", _OTHER_PORT]),
    )
    console.result({"workspace": id, "token": token.secret, "expires": token.expires, "link": url})


@server_command.command("link")
@click.argument("member", required=False)
@click.option("--workspace", metavar="NAME", help="Needed where there are several.")
@_link_port
@with_console
def link(console: Console, member: str | None, workspace: str | None, port: int) -> None:
    """Make a one-time sign-in link for someone who is locked out. Default: the first owner."""
    settings = _settings()
    from hardwon.server.node import open_database
    from hardwon.server.people.workspaces import operator_link

    with closing(open_database(settings)) as database, database.writing() as db:
        name, new = operator_link(db, workspace, member)
    url = settings.sign_in_link(new.secret, f"http://127.0.0.1:{port}")
    console.say(f"This signs in {name}, once, until {new.expires[:10]}:", f"  {url}")
    console.say(*([] if settings.public_url else [_OTHER_PORT]))
    console.result({"member": name, "link": url, "expires": new.expires})


@server_command.command("run")
@click.option("--port", type=Number(65535, least=0), default=DEFAULT_PORT, show_default=True, metavar="N")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="To listen on.")
@with_console
def run(console: Console, port: int, host: str) -> None:
    """Migrate the database if need be, and serve until stopped. Logs go to standard error, as JSON."""
    console.hush()  # Standard error is the log's.
    settings = _settings()
    from hardwon.server.node import Node
    from hardwon.server.people.workspaces import workspace_ids
    from hardwon.server.serve import Server, log_as_json

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that the working copies are removed.
    log_as_json()
    with closing(Node(settings)) as node, suppress(KeyboardInterrupt):
        server = Server(node, host, port)
        with node.database.reading() as db:
            workspaces = len(workspace_ids(db))
        console.say(f"Serving {node.database} at {server.url}")
        if not workspaces:
            bound = server.url.rpartition(":")[2]
            console.say(
                f"It has no workspace yet. Leave it running, and run `hardwon server init --port {bound}`."
            )
        console.result({"url": server.url, "workspaces": workspaces})
        server.run()


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "owner"


def _settings() -> Settings:
    if not all(map(importlib.util.find_spec, _EXTRA)):
        raise HardwonError(
            "The server's libraries are not installed.",
            "Install hardwon with them: `pipx install --force '.[server]'`.",
        )
    return Settings.from_environment()
