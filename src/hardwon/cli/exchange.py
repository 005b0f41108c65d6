"""`import` and `export`."""

from __future__ import annotations

import json

import click

from hardwon.capture import exchange
from hardwon.cli.console import Console, with_console
from hardwon.cli.options import filter_options, yes_option
from hardwon.core.text import counted
from hardwon.evidence.catalogue import list_lessons
from hardwon.store import files
from hardwon.store.entries import Filters


@click.command("import")
@click.argument("names", nargs=-1, required=True, metavar="FILE...")
@click.option("--scope", type=click.Choice(["repo", "user", "org"]), default="repo", show_default=True)
@click.option("--dry-run", is_flag=True, help="Check and count, and write nothing.")
@yes_option
@with_console
def import_command(console: Console, names: tuple[str, ...], scope: str, dry_run: bool, yes: bool) -> None:
    """Propose lessons from JSON Lines files. One bad line imports nothing."""
    workspace = console.workspace
    texts = {name: console.read(name, exchange.MAX_IMPORT_BYTES) for name in names}
    incoming = [each for name, text in texts.items() for each in exchange.json_lines(name, text)]
    plan = exchange.plan_import(workspace, console.actor, incoming)
    ids = [] if dry_run else exchange.apply_import(workspace, plan, scope=scope)
    known = f" {plan.known:,} were here already." if plan.known else ""
    if not plan.new:
        console.say(f"Nothing has changed.{known}")
    elif dry_run:
        console.say(f"Would propose {counted(len(plan.new), 'lesson')}.{known}")
    else:
        console.say(f"Proposed {counted(len(ids), 'lesson')}.{known} Next: hardwon review")
    if plan.redacted:
        console.warn_of([f"secrets were redacted in {counted(plan.redacted, 'lesson')}."])
    console.result({"ids": ids, "new": len(plan.new), "unchanged": plan.known})


@click.command("export")
@click.argument("file", required=False)
@filter_options
@with_console
def export_command(console: Console, file: str | None, **filters: tuple[str, ...]) -> None:
    """Write lessons as JSON Lines, to FILE or standard output. Default: the proposed and admitted ones."""
    filters["statuses"] = filters["statuses"] or ("proposed", "admitted")
    lessons = [exchange.exported(entry) for entry in list_lessons(console.workspace, Filters(**filters))]
    lines = "".join(json.dumps(lesson) + "\n" for lesson in lessons)
    if file and file != "-":
        files.write_atomically(console.path(file), lines.encode())
        console.say(f"Wrote {counted(len(lessons), 'lesson')} to {file}.")
    elif not console.as_json:
        click.echo(lines, nl=False)
    console.result({"ids": [lesson["id"] for lesson in lessons], "lessons": lessons})
