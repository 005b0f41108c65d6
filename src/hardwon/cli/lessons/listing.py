"""`list`."""

from __future__ import annotations

import click

from hardwon.cli.lessons.cards import (
    status_of,
    strength_of,
)
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import style, table
from hardwon.cli.terminal.options import filter_options
from hardwon.core.text import shorten
from hardwon.lessons.catalogue import list_lessons
from hardwon.store.index.entries import Filters


@click.command("list")
@filter_options
@with_console
def list_command(console: Console, **filters: tuple[str, ...]) -> None:
    """List lessons. Rejected, expired and retracted ones show only with --status."""
    entries = list_lessons(console.workspace, Filters(**filters))
    rows = (
        (
            status_of(entry),
            strength_of(entry.lesson),
            style(entry.lesson.id, "cyan"),
            shorten(entry.lesson.title, 70),
        )
        for entry in sorted(entries, key=lambda each: each.lesson.kind == "skill")
    )
    console.say(*table(rows))
    if not entries:
        console.say(
            "No lesson fits." if any(filters.values()) else "No lessons yet. Write one with `hardwon add`."
        )
    console.result({"lessons": [entry.to_json() for entry in entries]})
