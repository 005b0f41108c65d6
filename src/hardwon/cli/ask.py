"""`ask`."""

from __future__ import annotations

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import indented, line, style
from hardwon.cli.terminal.options import limit_option
from hardwon.library.ask import ask


@click.command("ask")
@click.argument("question", nargs=-1, required=True, metavar="QUESTION")
@limit_option(5, 50)
@click.option("--no-model", is_flag=True, help="Show the passages alone, even if a model is configured.")
@with_console
def ask_command(console: Console, question: tuple[str, ...], limit: int, no_model: bool) -> None:
    """Answer with the best passages from lessons, cases and the library, each with its file and line."""
    progress = console.progress("Embedding")
    with console.working("Reading the lessons, cases and library"):
        answer = ask(
            console.workspace, " ".join(question), limit=limit, worded=not no_model, progress=progress
        )
    console.warn_of(answer.notices)
    console.retrieved(answer.entries)
    if answer.worded:
        console.say(answer.worded, style("Worded by a model, from these passages:", dim=True), "")
    for number, passage in enumerate(answer.passages, 1):
        titles = " > ".join(dict.fromkeys(filter(None, (passage.title, passage.heading))))
        about = style(f"{passage.source}, {passage.state}", dim=True)
        console.say(line(f"[{number}]", style(passage.place, "cyan"), about))
        console.say(*([style(f"    {titles}", bold=True)] if titles else []), *indented(passage.text, 4), "")
    if not answer.passages:
        console.say("Nothing is known about that in the lessons, the cases or the library.")
    console.result(answer.to_json())
