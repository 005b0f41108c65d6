"""Errors that an attempt ran into and then got round, and those that several attempts share."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from hardwon.agents.transcripts.calls import Call
from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed
from hardwon.learn.transcripts.excerpts import added, opening

FEWEST_ATTEMPTS = 3
_MOST_CALLS_BETWEEN = 20
_LINES_FROM_EACH_END = 20
_MOST_CHARS = 300
_FEWEST_WORDS = 3
# What differs from one time to the next: quotations, paths, numbers and the names in code.
_PARTICULAR = re.compile(r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|(?<!\S)\S*?(?:[/\\\d_]|\w\.\w|[a-z][A-Z])\S*""")
_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True, slots=True)
class Detour:
    """Its secrets are redacted."""

    attempt: str
    call_id: str
    at: str
    command: str
    lines: dict[str, str]  # What only the failure printed, by each line's shape.
    edit: str  # The first that came between.
    worked: str  # The command that then succeeded.


@dataclass(frozen=True, slots=True)
class SharedError:
    shape: str
    detours: list[Detour]  # One for each attempt, oldest first.


@dataclass(slots=True)
class _Failure:
    call: Call
    words: set[str]
    edits: list[Call] = field(default_factory=list)
    calls_since: int = 0


def detours_in(calls: Iterable[Call]) -> Iterator[Detour]:
    """An error is got round when, soon after, a command succeeds that has most of the failed one's words."""
    failures: list[_Failure] = []
    for call in calls:
        if not failures and call.outcome != "failed":
            continue
        words = set(_WORD.findall(_command(call)[:_MOST_CHARS]))
        for failure in list(failures):
            failure.calls_since += 1
            if failure.calls_since > _MOST_CALLS_BETWEEN:
                failures.remove(failure)
            elif call.outcome != "ok" or call.event.attempt != failure.call.event.attempt:
                continue
            elif call.event.edits:
                failure.edits.append(call)
            elif 2 * len(words & failure.words) > len(failure.words):
                failures.remove(failure)
                yield _detour(failure, call)
        if call.outcome == "failed" and words:
            failures.append(_Failure(call, words))


def shared_errors(detours: Sequence[Detour]) -> list[SharedError]:
    """The most telling line goes first. A vaguer one counts only the failures that no such line explains."""
    by_shape: dict[str, list[Detour]] = defaultdict(list)
    for detour in sorted(detours, key=lambda it: it.at):
        for shape in detour.lines:
            by_shape[shape].append(detour)
    shared = []
    explained: set[int] = set()
    for shape in sorted(by_shape, key=lambda it: (-len(it), it)):
        by_attempt = {it.attempt: it for it in by_shape[shape] if id(it) not in explained}
        if len(by_attempt) >= FEWEST_ATTEMPTS:
            explained.update(map(id, by_shape[shape]))
            shared.append(SharedError(shape, list(by_attempt.values())))
    return sorted(shared, key=lambda it: -len(it.detours))


def _detour(failure: _Failure, success: Call) -> Detour:
    failed = failure.call
    usual = set(map(_shape, _telling_lines(success.output)))
    own = (line for line in _telling_lines(failed.output) if _shape(line) not in usual)
    lines = redact(well_formed("\n".join(own))).split("\n")
    return Detour(
        well_formed(failed.event.session),
        well_formed(failed.event.call_id),
        failed.at or "",
        opening(_command(failed), _MOST_CHARS),
        {shape: line[:_MOST_CHARS] for line in lines if (shape := _shape(line))},
        _edit(failure.edits[0]) if failure.edits else "",
        opening(_command(success), _MOST_CHARS),
    )


def _command(call: Call) -> str:
    return "; ".join(call.event.commands)


def _edit(call: Call) -> str:
    edit = call.event.edits[0]
    return opening(f"{edit.target} {added(*edit.sides(''))}", _MOST_CHARS)


def _telling_lines(output: str) -> list[str]:
    """One of each shape. Indented lines quote code or a stack, and those in angle brackets are the client's own."""
    lines = [line for line in output.split("\n") if line[:1] not in " \t<"]
    ends = (*lines[:_LINES_FROM_EACH_END], *lines[_LINES_FROM_EACH_END:][-_LINES_FROM_EACH_END:])
    return list({shape: line for line in ends if (shape := _shape(line))}.values())


@lru_cache(maxsize=4096)
def _shape(line: str) -> str:
    """Empty if too little of it is left to tell one error from another."""
    words = _WORD.findall(_PARTICULAR.sub(" ", line[:_MOST_CHARS]))
    return " ".join(words) if len(words) >= _FEWEST_WORDS else ""
