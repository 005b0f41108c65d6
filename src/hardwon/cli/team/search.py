"""`team search` and `team near`."""

from __future__ import annotations

from typing import Any

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import line, style
from hardwon.cli.terminal.options import limit_option
from hardwon.core.text import shorten, well_formed

_project_option = click.option(
    "--project", metavar="NAME", help="Only this one. Default: all that you may see."
)


@click.command("search", context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@limit_option(10, 1000)
@_project_option
@with_console
def search_command(console: Console, query: tuple[str, ...], **options: Any) -> None:
    """Find lessons in the team's projects, by words and meaning. The query goes to the server, redacted."""
    from hardwon.core.secrets.redact import redact

    found = _ask(console, "/search", q=redact(well_formed(" ".join(query)))[:2000], **options)
    _show(console, found, "No lesson is about that.")
    if found["notice"]:
        console.notice(found["notice"])


@click.command("near")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@limit_option(1000, 1000)
@_project_option
@with_console
def near_command(console: Console, paths: tuple[str, ...], **options: Any) -> None:
    """List the lessons for a path in each of the team's projects, closest first."""
    found = _ask(console, "/near", path=[console.workspace.relative(path) for path in paths], **options)
    _show(console, found, "No lesson applies there.")
    if found["omitted"]:
        console.say(f"{found['omitted']:,} more are left out by --limit.")


def _ask(console: Console, route: str, **query: Any) -> dict[str, Any]:
    """The server that this clone is bound to, or else the last that was logged in to."""
    from hardwon.store.layout import layouts_above
    from hardwon.team.binding import read_binding
    from hardwon.team.logins import login_for

    binding = read_binding(console.layout) if layouts_above(console.folder) else None
    with (binding or login_for()).connect() as connection:
        return connection.get(route, **query)


def _show(console: Console, found: dict[str, Any], if_none: str) -> None:
    for each in found["lessons"]:
        notes = ", ".join(filter(None, (each["severity"], *each["labels"], each.get("why"))))
        text = shorten(each["text"], 220)
        title = (
            [] if text.startswith(each["title"].rstrip("…")) else [line(" ", style(each["title"], bold=True))]
        )
        console.say(
            line(style(each["id"], "cyan"), style(notes, dim=True), gap="  "), *title, f"  {text}", ""
        )
    if not found["lessons"]:
        console.say(if_none)
    console.result(found)
