"""`mute` and `unmute`."""

from __future__ import annotations

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.core.errors import HardwonError
from hardwon.lessons import muting
from hardwon.lessons.git_tracking import commit_reminder


@click.command("mute")
@click.argument("id", required=False, metavar="[ID]")
@click.option("--rule", "words", metavar="WORDS", help="Only the section's rule that has these words.")
@with_console
def mute_command(console: Console, id: str | None, words: str | None) -> None:
    """Stop the hook from telling a section of an instruction file. Without an id, list what is muted."""
    if id is None and words is not None:
        raise HardwonError("--rule picks a rule of one section.", "Give that section's id too.")
    workspace = console.workspace
    if id is None:
        console.say(*(muting.muted(workspace) or ["Nothing is muted."]))
    elif added := muting.mute(workspace, console.actor, id, words):
        console.say(f"Muted {added[0]}", "An agent that loads the file by itself still reads it there.")
        console.say(*commit_reminder(console.layout))
    else:
        console.say("That is muted already, so nothing was changed.")
    console.result({"muted": muting.muted(workspace)})


@click.command("unmute")
@click.argument("id", metavar="ID")
@click.option("--rule", "words", metavar="WORDS", help="Only the muted rules that have these words.")
@with_console
def unmute_command(console: Console, id: str, words: str | None) -> None:
    """Have a muted section and its rules told again. ID may also be a line that `hardwon mute` lists."""
    gone = muting.unmute(console.workspace, console.actor, id, words)
    console.say(*(f"Unmuted {entry}" for entry in gone), *commit_reminder(console.layout))
    console.result({"muted": muting.muted(console.workspace)})
