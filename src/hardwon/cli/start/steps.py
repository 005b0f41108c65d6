"""What the steps of the guided start share."""

from __future__ import annotations

import click

from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import style
from hardwon.sync.run import open_workspace


def heading(console: Console, title: str) -> None:
    console.say("", style(title, bold=True))


def agrees(console: Console, question: str, *, default: bool = True) -> bool:
    """A no leaves out only this step."""
    console.hush()
    return click.confirm(question, default=default)


def reopen(console: Console) -> None:
    """So that the workspace shows what the last step wrote."""
    console.workspace = open_workspace(console.folder)
