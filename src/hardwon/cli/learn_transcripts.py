"""What `learn --transcripts` does and prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import click

from hardwon.cli.learn_by_model import Asked, learn_by_model
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import line, style
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted, shorten
from hardwon.learn.by_model.source import Item
from hardwon.learn.transcripts.likeliest import Likely, likeliest
from hardwon.learn.transcripts.messages import Moment
from hardwon.learn.transcripts.picking import propose_picked
from hardwon.learn.transcripts.reading import Past, read_past
from hardwon.learn.transcripts.source import TranscriptsSource

_LISTED = 15
_MOMENTS: dict[Moment, str] = {
    "rejected": "on rejecting a call",
    "stopped": "on stopping the agent",
    "during": "while the agent worked",
    "after": "",
}


def learn_from_transcripts(
    console: Console, asked: Asked, pick: int | None = None, text: str | None = None
) -> None:
    if (pick or text) and (asked.wants_a_model or not (pick and text)):
        raise HardwonError(
            "With --transcripts, --pick and --text go together, and without a model.",
            "Give a listed message's number and the lesson's words, or leave both out.",
        )
    workspace = console.workspace
    past = read_past(workspace.layout, keep=not asked.dry_run, progress=console.progress("Reading"))
    console.warn_of(list(_problems(past)))
    source = TranscriptsSource(workspace, past)
    waiting = source.waiting(workspace)
    typed = {item.key: source.messages[item.key] for item in waiting if item.key in source.messages}

    answer: dict[str, object]
    if asked.wants_a_model:
        answer = learn_by_model(console, source, asked)
    else:
        listed = likeliest(list(typed.values()), _LISTED)
        if not pick:
            console.say(*_overview(past, source, waiting, listed))
        if listed and not pick and not asked.dry_run and console.can_ask:
            ids = _ask_for_one(console, source, listed)
        else:
            ids = (
                _propose(console, source, listed, pick, text, dry_run=asked.dry_run) if pick and text else []
            )
        if asked.dry_run:
            console.say("This was a dry run: nothing was written.")
        answer = {"ids": ids, "likeliest": [each.message.uuid for each in listed]}

    messages = [
        {"key": key, "attempt": it.attempt, "uuid": it.uuid, "at": it.at} for key, it in typed.items()
    ]
    passed_over = [{"path": path, "reason": reason} for path, reason in past.passed_over.items()]
    counts = {"transcripts": past.transcripts, "newly_read": past.newly_read}
    console.result(answer | counts | {"messages": messages, "passed_over": passed_over})


def _problems(past: Past) -> Iterator[str]:
    for path, reason in past.passed_over.items():
        yield f"passed over {path}: {reason}."
    for path, lines in past.damaged_lines.items():
        yield f"passed over {counted(lines, 'damaged or huge line')} of {path}, and read the rest."


def _overview(
    past: Past, source: TranscriptsSource, waiting: Sequence[Item], listed: Sequence[Likely]
) -> Iterator[str]:
    if not past.transcripts:
        yield "No transcript of this repository was found on this device. Run this where you work with an agent."
        return
    found = f"Found {counted(past.transcripts, 'transcript')}."
    if not waiting:
        yield f"{found} There is nothing new in them."
        return
    yield f"{found} No model has read {source.describe(waiting)}."
    if listed:
        yield from ("", "The likeliest corrections:")
        for number, likely in enumerate(listed, 1):
            yield from _entry(number, likely)
        yield ""
        yield 'To make a lesson of one: hardwon learn --transcripts --pick NUMBER --text "the lesson"'
    yield "A model does better, since it understands them: hardwon learn --transcripts --agent NAME"


def _entry(number: int, likely: Likely) -> Iterator[str]:
    message = likely.message
    repeats = f"alike in {counted(len(likely.alike), 'more transcript')}" if likely.alike else ""
    yield line(style(f"{number:3}.", "cyan"), shorten(message.text, 200))
    yield style(
        f"     {', '.join(filter(None, (message.at[:10], _MOMENTS[message.moment], repeats)))}", dim=True
    )


def _ask_for_one(console: Console, source: TranscriptsSource, listed: Sequence[Likely]) -> list[str]:
    console.hush()
    pick = click.prompt("Which should last (0 for none)", 0, type=click.IntRange(0, len(listed)), err=True)
    while pick:
        text = click.prompt("The lesson, in new words, since it will be shared", err=True)
        try:
            return _propose(console, source, listed, pick, text, dry_run=False)
        except HardwonError as error:
            console.notice(f"{error.problem} {error.advice}")
    return []


def _propose(
    console: Console,
    source: TranscriptsSource,
    listed: Sequence[Likely],
    pick: int,
    text: str,
    *,
    dry_run: bool,
) -> list[str]:
    if pick > len(listed):
        raise HardwonError(
            f"The list has {counted(len(listed), 'message')}, and no number {pick}.",
            "See it with `hardwon learn --transcripts`.",
        )
    console.say(*_entry(pick, listed[pick - 1]))
    if dry_run:
        return []
    stored = propose_picked(console.workspace, console.actor, source, listed[pick - 1], text)
    if not stored.is_new or not stored.id:
        console.say(f"Lesson {stored.id} says that already.")
        return []
    console.say(f"Proposed {stored.id}. Admit it with: hardwon review admit {stored.id}")
    return [stored.id]
