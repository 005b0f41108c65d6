"""`team`: logging in, binding and sharing."""

from __future__ import annotations

import os
import socket
import sys
from dataclasses import asdict
from urllib.parse import parse_qs, urlsplit

import click

from hardwon.cli.team.pull import package_line, pull_command, status_command
from hardwon.cli.team.push import push_command
from hardwon.cli.team.run import run_command
from hardwon.cli.team.search import near_command, search_command
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import table
from hardwon.core.errors import HardwonError

_server_option = click.option("--server", metavar="URL", help="Default: the one that you last logged in to.")


@click.group("team")
@with_console
def team_command(console: Console) -> None:
    """Work with a team server. Everything local works without one, and while it is down."""


for _command in (push_command, pull_command, status_command, search_command, near_command, run_command):
    team_command.add_command(_command)


@team_command.command("login")
@click.argument("url")
@click.option("--name", metavar="NAME", help="What the server calls this device. Default: its host name.")
@with_console
def login(console: Console, url: str, name: str | None) -> None:
    """Get this device a token of its own, which can never review.

    URL is a one-time link, or the server's address. An address needs a personal token: from HARDWON_TOKEN, the prompt
    or standard input. That token is not kept.
    """
    from hardwon.team.connection import server_address
    from hardwon.team.logins import log_in

    server = server_address(url)
    secret = parse_qs(urlsplit(url.strip()).query).get("token", [""])[0] or _personal_token(console)
    logged_in = log_in(server, secret, name or socket.gethostname())
    new, scopes = logged_in.login, logged_in.scopes
    console.say(
        f"Logged in to `{new.workspace_name}` at {server} as {new.member}, with {', '.join(scopes)}.",
        "This device's earlier token is revoked, and bound clones use the new one."
        if logged_in.replaced
        else "In a repository, run `hardwon team bind`.",
    )
    if logged_in.browser_link:
        console.say(f"To reach the pages, open this in your browser. It works once: {logged_in.browser_link}")
    shown = {key: value for key, value in asdict(new).items() if key != "token"}
    console.result(shown | {"scopes": scopes, "browser_link": logged_in.browser_link})


@team_command.command("logout")
@_server_option
@with_console
def logout(console: Console, server: str | None) -> None:
    """Revoke this device's token, and drop it. Installed packages stay in force."""
    from hardwon.team.connection import server_address
    from hardwon.team.logins import log_out, login_for

    login = login_for(server and server_address(server))
    if not (revoked := log_out(login)):
        console.warn_of([f"the server did not revoke the token. Do that at {login.server}/tokens."])
    console.say(f"Logged out of `{login.workspace_name}` at {login.server}.")
    console.result({"server": login.server, "revoked": revoked})


@team_command.command("projects")
@_server_option
@with_console
def projects(console: Console, server: str | None) -> None:
    """List the projects that you may see."""
    from hardwon.team.connection import server_address
    from hardwon.team.joining import projects_of
    from hardwon.team.logins import login_for

    login = login_for(server and server_address(server))
    found = projects_of(login)
    rows = [
        (it["name"], it["repository"] or "none", it["branch"] or "", (it["commit"] or "")[:10])
        for it in found
    ]
    none = [f"There is no project yet. An admin can make one at {login.server}/projects."]
    console.say(*(table(rows, ("project", "repository", "branch", "commit")) if rows else none))
    console.result({"projects": found})


@team_command.command("bind")
@click.argument("project", required=False)
@_server_option
@with_console
def bind(console: Console, project: str | None, server: str | None) -> None:
    """Take a project's packages in this clone. Default: the project that has its origin attached."""
    from hardwon.team import joining
    from hardwon.team.connection import server_address
    from hardwon.team.packages import pinning
    from hardwon.team.packages.fetching import fetch
    from hardwon.team.packages.signing import key_id

    joined = joining.bind(console.layout, console.actor, project, server and server_address(server))
    binding, news = joined.binding, None
    try:
        news = fetch(console.layout, binding, install=True)
    except HardwonError as error:
        console.warn_of([f"no package was installed. {error}"])
    key = key_id(pinning.trusted(console.layout, binding).key)
    console.say(
        f"{'Bound' if joined.changed else 'Already bound'} to `{binding.project_name}` at {binding.server}.",
        f"Its pinned key is {key}. It should be the one at {binding.server}/rollout.",
        *([package_line(news)] if news else []),
    )
    if not binding.sharing:
        console.say(
            "Sharing is off, so no lesson or receipt leaves. Switch it on with `hardwon team share on`."
        )
    console.result(asdict(binding) | {"key": key, "package": news})


@team_command.command("unbind")
@with_console
def unbind(console: Console) -> None:
    """Stop uploads, and take the package out of force. What was published stays until an admin deletes it."""
    from hardwon.team import joining

    left = joining.unbind(console.layout, console.actor)
    last = left.binding
    if last:
        console.say(
            f"No longer bound to `{last.project_name}`. What a pull wrote into .hardwon/ stays in force."
        )
    elif left.changed:
        console.say("Removed a binding that could not be read.")
    else:
        console.say("Nothing changed: this repository is not bound.")
    if last and not left.server_knows:
        console.warn_of([f"the server could not be told, so {last.server}/devices still lists this clone."])
    console.result({"unbound": last and last.project})


@team_command.command("share")
@click.argument("state", type=click.Choice(("on", "off")))
@with_console
def share(console: Console, state: str) -> None:
    """Let redacted lessons, cases, library pages and receipts leave this clone, or stop them."""
    from hardwon.team import joining

    joined = joining.share(console.layout, console.actor, state == "on")
    if not joined.changed:
        console.say(f"Nothing changed: sharing is {state} already.")
    elif joined.binding.sharing:
        console.say("Sharing is on. Run `hardwon team push`; with --dry-run it only shows what would leave.")
    else:
        console.say("Sharing is off. What was published stays until an admin deletes it.")
    console.result(asdict(joined.binding))


def _personal_token(console: Console) -> str:
    if given := os.environ.get("HARDWON_TOKEN"):
        return given.strip()
    console.hush()
    given = (
        click.prompt("Personal token", hide_input=True, err=True)
        if sys.stdin.isatty()
        else sys.stdin.read(200)
    )
    if not given.strip():
        raise HardwonError("No token was given.", "Set HARDWON_TOKEN, or log in with a one-time link.")
    return str(given).strip()
