"""`team pull` and `team status`."""

from __future__ import annotations

import os
from typing import Any

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.glossary import explained
from hardwon.cli.terminal.layout import style, table
from hardwon.core.text import counted
from hardwon.system.files import now
from hardwon.team.status_words import status_rows, version_name

_PATHS_SHOWN = 20
_IDS_SHOWN = 5


@click.command("pull")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@with_console
def pull_command(console: Console, dry_run: bool) -> None:
    """Install the project's package now, and write the server's decisions into the work tree."""
    from hardwon.team.joining import pull

    pulled = pull(console.layout, console.actor, dry_run=dry_run)
    console.say(package_line(pulled["package"], dry_run=dry_run))
    decisions = pulled["decisions"]
    if overruled := pulled["package"]["overruled"]:
        console.say(f"This repository's own review decides otherwise, and stands: {_some(overruled)}.")
    if decisions["withdrawn"]:
        console.say(f"The server has taken back its decisions on {_some(decisions['withdrawn'])}.")
    if decisions["restored"]:
        console.say(f"The server's decisions on {_some(decisions['restored'])} count again.")
    written, conflicts = decisions["written"], decisions["conflicts"]
    if written:
        files = counted(len(written), "file")
        console.say(
            f"Would write the server's decisions to {files}:"
            if dry_run
            else f"Wrote the server's decisions. Commit {files}:",
            *(f"  {path}" for path in written[:_PATHS_SHOWN]),
            *(["  …"] if written[_PATHS_SHOWN:] else []),
        )
    else:
        console.say(
            "Nothing to write into the work tree." if dry_run else "Nothing changed in the work tree."
        )
    console.warn_of([f"{each['path']}: {each['reason']}" for each in conflicts])
    console.result(pulled)


@click.command("status")
@with_console
def status_command(console: Console) -> None:
    """Show the binding, the staged, installed and loaded versions, and the last contact. It needs no server."""
    from hardwon.team.status import team_status

    status = team_status(console.layout)
    if status["bound"]:
        rows = status_rows(status, now()).items()
        console.say(*explained(*table((style(name, dim=True), said) for name, said in rows)))
    else:
        console.say("This repository is not bound to a team's project. Run `hardwon team bind`.")
    console.result(status)


def _some(ids: list[str]) -> str:
    more = f" and {len(ids) - _IDS_SHOWN:,} more" if len(ids) > _IDS_SHOWN else ""
    return ", ".join(ids[:_IDS_SHOWN]) + more


def package_line(news: dict[str, Any], *, dry_run: bool = False) -> str:
    name = version_name(news["version"])
    changes = ", ".join(f"{len(news[it]):,} {it}" for it in ("added", "changed", "removed") if news[it])
    if news["excluded"]:
        return f"The package, {name}, is not for this repository: {news['excluded']}."
    if changes and news["version"] is None:
        return f"No version is due to this device any more: {changes}."
    if changes or news["version"] != news["previous"]:
        return f"{'Would install' if dry_run else 'Installed'} {name}: {changes or 'the same items'}."
    if news["version"] is None:
        return "No version is due to this device: nothing is admitted there, or it is staged or revoked."
    return f"The package is up to date: {name}, {counted(news['items'], 'item')}."


def binding_line(console: Console) -> str | None:
    """For `status` and `doctor`. None where the clone is not bound."""
    if not os.path.exists(console.layout.due):
        return None
    from hardwon.team.status import summary

    return summary(console.layout)
