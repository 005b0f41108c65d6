"""`receipt`."""

from __future__ import annotations

from typing import Any

import click

from hardwon.cli.console import Console, with_console
from hardwon.cli.layout import clock, style, table
from hardwon.evidence.catalogue import find_lesson
from hardwon.evidence.receipts import LISTED, list_receipts
from hardwon.store.ledger import open_ledger


@click.group("receipt")
@with_console
def receipt_command(console: Console) -> None:
    """See what reached whom."""


@receipt_command.command("list")
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, show_default=True, metavar="N")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(LISTED), help="Only this kind.")
@click.option("--attempt", metavar="ID", help="Only this attempt's.")
@click.option("--lesson", metavar="ID", help="Only this lesson's.")
@with_console
def list_command(
    console: Console, limit: int, kinds: tuple[str, ...], attempt: str | None, lesson: str | None
) -> None:
    """List receipts, newest first."""
    workspace = console.workspace
    with open_ledger(workspace.layout) as ledger:
        forgotten = lesson and ledger.count((), lesson=lesson)
    if lesson and not forgotten:
        lesson = find_lesson(workspace, lesson).lesson.id
    with open_ledger(workspace.layout) as ledger:
        receipts, total = list_receipts(ledger, kinds=kinds, attempt=attempt, lesson=lesson, limit=limit)
    header = ("when", "kind", "agent", "attempt", "lesson", "")
    console.say(*table(map(_row, receipts), header))
    if total > len(receipts):
        console.say(f"{len(receipts):,} of {total:,}. --limit shows more.")
    elif not receipts:
        console.say("No receipts yet. They come as an agent works here; `hardwon init` wires one.")
    console.result({"receipts": receipts, "total": total})


def short_attempt(id: str | None, parent: str | None = None) -> str:
    return "" if id is None else id[:8] + (f" (child of {parent[:8]})" if parent else "")


def _row(receipt: dict[str, Any]) -> tuple[str, ...]:
    attempt = short_attempt(receipt["attempt"], receipt["parent"])
    lesson = style(receipt["lesson"] or "", "cyan")
    return clock(receipt["at"]), receipt["kind"], receipt["agent"] or "", attempt, lesson, _detail(receipt)


def _detail(receipt: dict[str, Any]) -> str:
    if receipt["kind"] != "guard-ran":
        occasion = receipt.get("occasion") and f"at {receipt['occasion']}"
        return str(receipt.get("message") or occasion or receipt.get("channel") or "")
    fired = receipt.get("fired", [])
    if any(not hit.get("waived") for hit in fired):
        verdict = (
            "denied" if receipt.get("denied") else "warned" if receipt["checkpoint"] == "edit" else "fired"
        )
    else:
        verdict = (
            "waived"
            if fired
            else "not checked"
            if receipt.get("failed") or receipt.get("skipped")
            else "clean"
        )
    return f"{verdict}: {receipt['checkpoint']} of {receipt.get('path') or 'a command'}"
