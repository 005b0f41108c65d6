"""`preview`."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict
from typing import Any

import click

from hardwon.agents import registry
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import clock, style, table
from hardwon.core.errors import HardwonError
from hardwon.core.item import Item
from hardwon.core.text import counted, shorten, tokens
from hardwon.delivery.manifest import Manifest
from hardwon.delivery.occasions import CONSUMERS
from hardwon.delivery.preview import Preview, preview
from hardwon.delivery.recorded import Told, told_to
from hardwon.inbox import why

_OCCASIONS = {"start": "At its start", "prompt": "At that prompt", "path": "After it opens that path"}
_TRIMMED = {
    "nothing": "left out",
    "summary": "to a summary",
    "cut": "cut short",
    "some-rules": "to some of its rules",
}


@click.command("preview")
@click.option("--path", "paths", multiple=True, metavar="PATH", help="After the agent opens this.")
@click.option("--prompt", metavar="TEXT", help="At this prompt.")
@click.option("--agent", type=click.Choice(registry.NAMES), help="Default: the first that is wired.")
@click.option("--workflow", metavar="NAME", help="Default: HARDWON_WORKFLOW.")
@click.option(
    "--consumer",
    type=click.Choice(CONSUMERS),
    help="Default: run. An estimator gets lessons only, and fewer.",
)
@click.option("--attempt", metavar="ATTEMPT", help="Show what this attempt was really told.")
@click.option("--why", "asked", metavar="ID", help="Say why this lesson or skill is told, or is not.")
@with_console
def preview_command(console: Console, attempt: str | None, asked: str | None, **options: Any) -> None:
    """Show the exact text that an agent would be told, and what is left out. Default: at its start."""
    workspace = console.workspace
    given = {name: value for name, value in options.items() if value not in (None, ())}
    if attempt is not None and given:
        raise HardwonError(
            "--attempt shows what happened, so it takes no other option than --why.", "Drop them."
        )
    shown = preview(workspace, **given) if attempt is None else told_to(workspace.layout, attempt)
    if asked is not None:
        entry = why.subject(workspace, asked, options["workflow"])
        answer = (
            why.why(workspace, entry, shown)
            if isinstance(shown, Preview)
            else why.why_for_attempt(workspace, entry, shown)
        )
        console.say(style(f"{answer.id}: {answer.reason or 'told'}", bold=True), answer.explanation)
        console.result(asdict(answer))
        return
    if isinstance(shown, Preview):
        _show_preview(console, shown)
    else:
        _show_told(console, shown)
    console.result(shown.to_json())


def _show_preview(console: Console, shown: Preview) -> None:
    who = (
        registry.client(shown.agent).TITLE
        if shown.agent
        else "an agent that loads no instruction file by itself"
    )
    who = "an estimator" if shown.consumer == "estimator" else who
    has_been_told = shown.earlier is not None
    if shown.earlier:
        count = counted(len(shown.earlier.selected), "lesson")
        console.say(f"At its start, {who} is told {count}. `hardwon preview` alone shows that.", "")
    for number, (occasion, manifest) in enumerate(shown.manifests.items()):
        nothing = "nothing more." if has_been_told else "nothing."
        has_been_told = has_been_told or bool(manifest.text)
        size = f"this (about {tokens(manifest.text):,} tokens):" if manifest.text else nothing
        console.say(*[""][:number], style(f"{_OCCASIONS[occasion]}, {who} is told {size}", bold=True))
        if manifest.text:
            console.say("", manifest.text)
        _show_missing(console, manifest)


def _show_missing(console: Console, manifest: Manifest) -> None:
    trimmed = [(item, f"{item.scope}, {_TRIMMED[form]}") for item, form in manifest.trimmed]
    left_out = [(item, reason) for item, reason in manifest.left_out if reason != "over budget"]
    for title, pairs in (("Trimmed, over budget:", trimmed), ("Left out:", left_out)):
        by_reason = defaultdict(list)
        for item, reason in pairs:
            by_reason[reason].append(_name(item))
        if pairs:
            rows = (
                ("", reason, f"{len(ids):,}", shorten(", ".join(ids), 120))
                for reason, ids in by_reason.items()
            )
            console.say("", style(title, bold=True), *table(rows))
    if trimmed or left_out:
        console.say("", style("`hardwon preview --why ID` explains one.", dim=True))


def _name(item: Item) -> str:
    return f"{item.id} ({item.name})" if item.name and item.status != "synced" else item.id


def _show_told(console: Console, told: Told) -> None:
    about = ", ".join(filter(None, (told.attempt.get("agent"), told.attempt.get("workflow"))))
    times = counted(len(told.tellings), "message") if told.tellings else "nothing"
    console.say(style(f"The hook gave {told.attempt['id']} ({about}) {times}.", bold=True))
    for each in told.tellings:
        head = f"{clock(each.at)}  {each.occasion}  {each.digest}  about {each.tokens:,} tokens"
        console.say("", style(head, bold=True), each.text or "(Its text is no longer kept on this device.)")
        if each.omitted:
            console.say(f"Trimmed, over budget: {each.omitted:,} ({shorten(', '.join(each.trimmed), 200)})")
