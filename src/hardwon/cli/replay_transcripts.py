"""`replay --transcripts`."""

from __future__ import annotations

from typing import Any, NamedTuple

from hardwon.agents.transcripts.passage import UnreadableError
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.glossary import explained
from hardwon.cli.terminal.layout import clock, style, table
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson
from hardwon.core.secrets.redact import redact
from hardwon.core.text import counted, shorten
from hardwon.evidence.replayed.attempts import past_attempts
from hardwon.evidence.replayed.playing import play
from hardwon.evidence.replayed.records import Played
from hardwon.evidence.rules.records import Counts
from hardwon.evidence.rules.wording import fates
from hardwon.guards.proof import activate

_SHOWN = 20


class _Applied(NamedTuple):
    at: str
    id: str
    played: Played

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "at": self.at, "broken": self.played.is_broken, "outcome": self.played.outcome}


def replay_on_transcripts(console: Console, lesson: Lesson) -> None:
    if lesson.guard is None:
        raise HardwonError(f"{lesson.id} has no guard.", "Give it one with `hardwon update`.")
    if lesson.guard.type == "test":
        raise HardwonError("A `test` guard would have to be run, and a replay runs nothing.", "Name another.")
    active, attempts, progress = (
        activate(lesson),
        past_attempts(console.layout),
        console.progress("Replaying"),
    )
    applied, passed_over = [], []
    for number, attempt in enumerate(attempts):
        progress(number, len(attempts))
        try:
            work = attempt.read()
        except UnreadableError as error:
            passed_over.append(f"passed over {attempt.sources[0].path}: {error}.")
            continue
        played = play(attempt, work, [active])[active]
        if played.outcome:
            applied.append(_Applied(work.began, attempt.id, played))
    applied.sort(key=lambda each: (each.at, each.id))
    read = len(attempts) - len(passed_over)
    console.warn_of(passed_over)
    _print(console, read, applied)
    listed = [each.to_json() for each in applied]
    console.result({"lesson": lesson.id, "read": read, "attempts": listed, "warnings": passed_over})


def _print(console: Console, read: int, applied: list[_Applied]) -> None:
    if not read:
        console.say("This device has no transcript of an agent's work in this repository.")
        return
    counts = Counts.of(each.played.outcome for each in applied if each.played.outcome)
    summary = f"Of {counted(read, 'past attempt')}, the rule applied in {counts.applied:,}"
    details = f" ({fates(counts)})" if fates(counts) else ""
    console.say(*explained(f"{summary} and was broken in {counts.broken:,}{details}."))
    if applied[_SHOWN:]:
        console.say(style(f"These are the latest {_SHOWN}. --json has them all.", dim=True))
    console.say(*table(map(_row, applied[-_SHOWN:])))


def _row(each: _Applied) -> tuple[str, ...]:
    shown_by = each.played.first_break
    words = f"{shown_by.hit.path} {shown_by.hit.text.strip()}".strip() if shown_by else ""
    outcome = style(each.played.outcome or "", "red" if each.played.is_broken else None)
    return "", style(clock(each.at), dim=True), each.id[:8], outcome, shorten(redact(words), 90)
