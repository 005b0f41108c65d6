"""The inbox, one card and one key at a time."""

from __future__ import annotations

from collections.abc import Sequence

import click

from hardwon.cli.cards import card, difference, evidence_lines
from hardwon.cli.console import Console
from hardwon.cli.layout import style
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.review import decisions
from hardwon.review.guard_evidence import guard_evidence
from hardwon.review.inbox import Waiting, settle

_NOTES = {
    "deleted": "Its file was deleted. It stays in force until you forget it; rejecting restores the file.",
    "unreadable": "Its file cannot be read. The admitted version stays in force.",
}


def review_card(console: Console, entry: Entry) -> str:
    """Shows what a decision would cover, and returns its version."""
    lesson = (
        entry.lesson if entry.pending == "unreadable" else decisions.under_review(console.workspace, entry)
    )
    console.say(*card(entry, lesson))
    console.say(*evidence_lines(lesson, guard_evidence(console.workspace, lesson, replay=True)))
    if entry.pending == "edited":
        console.say("", style("Changes since it was admitted", dim=True), *difference(entry.lesson, lesson))
    elif entry.pending:
        console.say("", style(_NOTES[entry.pending], "yellow"))
    if entry.conflict:
        console.say(
            "", style("Two branches decided differently. What they both started from is in force.", "yellow")
        )
    console.say("")
    return lesson.version


def walk(console: Console, items: Sequence[Waiting]) -> None:
    for number, item in enumerate(items, 1):
        console.say("", style(f"── {number} of {len(items)}: {item.kind} ".ljust(72, "─"), dim=True))
        if item.request:
            console.say(style(item.title, bold=True), "")
        seen = {item.entry.lesson.id: review_card(console, item.entry)} if item.entry else {}
        while True:
            try:
                if not _decide(console, item, seen):
                    return
                break
            except HardwonError as error:
                console.notice(str(error))


def _decide(console: Console, item: Waiting, seen: dict[str, str]) -> bool:
    """False to quit."""
    keys = {"a": "admit", "r": "reject"}
    if not item.request and item.entry and item.entry.pending == "deleted":
        keys = {"f": "forget", "r": "reject"}
    if item.kind == "stale":
        keys = {"c": "reconfirm", "e": "expire"}  # Not `r`, which rejects on every other card.
    keys |= {"s": "skip", "q": "quit"}
    click.echo("  ".join(word.replace(key, f"[{key}]", 1) for key, word in keys.items()) + " ", nl=False)
    while (choice := keys.get(click.getchar().lower() or "q")) is None:
        pass
    click.echo(choice)
    if choice == "forget":
        decisions.forget(console.workspace, console.actor, item.id)
    elif choice not in ("skip", "quit"):
        reason = click.prompt("Why") if choice in ("reject", "expire") and not item.request else None
        (settled,) = settle(console.workspace, console.actor, choice, [item.id], reason=reason, seen=seen)
        console.say(f"{settled['id']}: {settled['outcome']}.")
    return choice != "quit"
