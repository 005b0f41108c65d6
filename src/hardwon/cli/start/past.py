"""The guided start's look back: how often agents broke the rules whose guards wait for review."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from hardwon.cli.start.steps import agrees, heading
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import style, table
from hardwon.core.glossary import MEANINGS
from hardwon.core.guard import Guard
from hardwon.core.text import counted, shorten
from hardwon.evidence.replayed.attempts import past_attempts
from hardwon.evidence.rules.records import RuleRow
from hardwon.inbox.refresh_report import fresh_report
from hardwon.store.index.entries import shelved_entries

_MOST_ROWS = 10


def offer_replay(console: Console) -> None:
    entries = shelved_entries(console.workspace.index)
    drafts = {it.lesson.id: it.lesson.guard for it in entries if it.status == "proposed" and it.lesson.guard}
    if not drafts:
        return
    heading(console, "See how often each rule was broken")
    with console.working("Looking for transcripts"):
        attempts = len(past_attempts(console.layout))
    if not attempts:
        console.say(
            "This device has no transcript of an agent's work here. `hardwon report` will count from now on."
        )
        return
    console.say(
        f"This device has transcripts of {counted(attempts, 'attempt')} here. {MEANINGS['attempt']}",
        "hardwon can play the drafts over them. Nothing is run, and no model sees them.",
    )
    if not agrees(console, "Count the breaks?"):
        return
    with console.working("Reading transcripts"):
        report, warnings = fresh_report(console.workspace)
    console.warn_of(warnings)
    console.say("", *_breaks([row for row in report.rules if row.lesson in drafts], drafts))


def _breaks(rows: Sequence[RuleRow], guards: Mapping[str, Guard]) -> Iterator[str]:
    totals = [(row, row.before + row.after) for row in rows]
    broken = sorted((each for each in totals if each[1].broken), key=lambda each: -each[1].broken)
    if broken:
        yield "The attempts that broke each rule, of those in which it applied:"
    lines: list[tuple[str, ...]] = []
    for row, total in broken[:_MOST_ROWS]:
        share = style(f"{total.broken:,} of {total.applied:,}", bold=True)
        lines.append(("", share, shorten(row.title, 80)))
        lines.append(("", "", style(f"{row.place or row.lesson}, {_how(guards[row.lesson])}", dim=True)))
    yield from table(lines)
    rest = {
        "also broken": len(broken[_MOST_ROWS:]),
        "never broken": sum(bool(total.applied and not total.broken) for _, total in totals),
        "never came up, or could not be judged": sum(not total.applied for _, total in totals),
    }
    if said := "; ".join(f"{count:,} {words}" for words, count in rest.items() if count):
        yield f"{'The other' if broken else 'The'} drafts' rules: {said}."
    if any(row.before.applied and row.written_at for row, _ in broken):
        yield "These count attempts from before a rule was written, too. `hardwon report` keeps them apart."


def _how(guard: Guard) -> str:
    """One rule may have several guards, and its words may not say what they check."""
    if guard.type == "run":
        return f"by not running `{shorten(guard.good, 50)}`"
    if guard.type == "change":
        return f"by not changing `{shorten(guard.pattern, 50)}`"
    if guard.type == "path":
        return f"by writing `{shorten(guard.pattern, 50)}`"
    return f"as in `{shorten(guard.bad, 50)}`"
