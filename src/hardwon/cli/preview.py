"""`preview`."""

from __future__ import annotations

from collections import defaultdict

import click

from hardwon.agents import registry
from hardwon.cli.console import Console, with_console
from hardwon.cli.layout import style, table
from hardwon.core.manifest import Manifest
from hardwon.core.text import shorten, tokens
from hardwon.deliver.preview import preview

_OCCASIONS = {"start": "At its start", "prompt": "At that prompt", "path": "After it opens that path"}


@click.command("preview")
@click.option("--path", "paths", multiple=True, metavar="PATH", help="After the agent opens this.")
@click.option("--prompt", metavar="TEXT", help="At this prompt.")
@click.option("--agent", type=click.Choice(registry.NAMES), help="Default: the first that is wired.")
@with_console
def preview_command(console: Console, paths: tuple[str, ...], prompt: str | None, agent: str | None) -> None:
    """Show the exact text that an agent would be told, and what is left out. Default: at its start."""
    shown = preview(console.workspace, paths=paths, prompt=prompt, agent=agent)
    who = (
        registry.client(shown.agent).TITLE
        if shown.agent
        else "an agent that loads no instruction file by itself"
    )
    for occasion, manifest in shown.manifests.items():
        size = f"this (about {tokens(manifest.text):,} tokens):" if manifest.text else "nothing."
        console.say(style(f"{_OCCASIONS[occasion]}, {who} is told {size}", bold=True))
        if manifest.text:
            console.say("", manifest.text)
        _left_out(console, manifest)
    console.result(shown.to_json())


def _left_out(console: Console, manifest: Manifest) -> None:
    by_reason = defaultdict(list)
    for item, reason in manifest.left_out:
        by_reason[reason].append(item.id)
    if by_reason:
        rows = (
            ("", reason, f"{len(ids):,}", shorten(", ".join(ids), 120)) for reason, ids in by_reason.items()
        )
        console.say("", style("Left out:", bold=True), *table(rows))
