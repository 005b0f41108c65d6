"""`show`."""

from __future__ import annotations

import click

from hardwon.cases.storage import case_ids
from hardwon.cli.inbox.sweep_cards import topic_lines
from hardwon.cli.lessons.cards import (
    card,
    confirmed_lines,
    difference,
    evidence_lines,
    replaced_lines,
)
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.glossary import explained
from hardwon.cli.terminal.layout import clock, style, table
from hardwon.core.errors import NotFoundError
from hardwon.core.text import counted
from hardwon.inbox.lesson_details import lesson_details
from hardwon.learn.sweep.decisions import topics_shown


@click.command("show")
@click.argument("id")
@with_console
def show_command(console: Console, id: str) -> None:
    """Show one lesson, its pending revision and its reviews. ID may be cut to a unique start."""
    try:
        found = lesson_details(console.workspace, id)
    except NotFoundError as error:
        if id and any(case.startswith(id) for case in case_ids(console.layout)):  # `learn` prints both ids.
            raise NotFoundError(error.problem, f"A case has it: hardwon case show {id}") from None
        raise
    console.retrieved([found.entry])
    console.say(*card(found.entry), *evidence_lines(found.entry.lesson, found.evidence))
    proposed = [found.entry.lesson.id] if found.entry.status in ("proposed", "admitted") else []
    for topic in topics_shown(console.workspace, proposed).values():
        console.say(*topic_lines(topic))
    if found.revision:
        console.say(
            "",
            style("Pending revision, not in force", "yellow"),
            *difference(found.entry.lesson, found.revision),
        )
    console.say(*replaced_lines(console.workspace, found.revision or found.entry.lesson))
    if found.revision or found.entry.status == "proposed":
        console.say(*confirmed_lines(console.workspace, found.revision or found.entry.lesson))
    if found.reviews:
        rows = (
            ("", clock(it.at), it.decision, it.content.version, it.by, it.reason or "")
            for it in found.reviews
        )
        console.say("", style("reviews", dim=True), *table(rows))
    if found.reached is not None:
        reach = f"It has reached {counted(found.reached, 'attempt')}. {found.used:,} used it."
        console.say("", *explained(reach))
    console.result(found.to_json())
