"""Reads the repository's transcripts. What each gave is kept in the git folder until that transcript changes."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError

from hardwon.agents import transcripts
from hardwon.agents.transcripts.calls import calls_among
from hardwon.agents.transcripts.finding import Search
from hardwon.agents.transcripts.passage import Source, UnreadableError
from hardwon.agents.transcripts.steps import Damaged, Step
from hardwon.core.text import well_formed
from hardwon.learn.transcripts.detours import Detour, detours_in
from hardwon.learn.transcripts.messages import Listener, Message
from hardwon.store.layout import Layout
from hardwon.system import files

MOST_BYTES = 512 * 1024 * 1024
_KEPT_FILE = "transcripts-learned-1.json"  # Raise the number when a transcript would give something else.


@dataclass(frozen=True, slots=True)
class Extract:
    """Of one transcript."""

    stamp: str
    messages: list[Message]
    detours: list[Detour]
    damaged_lines: int


@dataclass(slots=True)
class Past:
    """All of them together. A history that was resumed is in it once."""

    worktrees: list[str]
    transcripts: int = 0
    newly_read: int = 0
    messages: list[Message] = field(default_factory=list)  # By attempt, oldest first.
    detours: list[Detour] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)  # Why, by path.
    damaged_lines: dict[str, int] = field(default_factory=dict)  # By path. The rest of each was read.


_FORMAT = TypeAdapter(dict[str, Extract])


def read_past(layout: Layout, *, keep: bool, progress: Callable[[int, int], None] = lambda *_: None) -> Past:
    search = Search(layout.root)
    past = Past(search.worktrees, passed_over=dict(search.passed_over))
    kept = _kept(layout)
    extracts: dict[str, Extract] = {}
    for number, source in enumerate(search.found):
        progress(number, len(search.folders))
        name, stamp = well_formed("\n".join(map(str, source))), transcripts.stamp(source)
        extract = kept.get(name)
        if extract is None or not stamp or extract.stamp != stamp:
            try:
                extract = _extract(source, stamp, layout.root)
            except UnreadableError as error:
                past.passed_over[source.path] = str(error)
                continue
            past.newly_read += 1
        extracts[name] = extract
        if extract.damaged_lines:
            past.damaged_lines[source.path] = extract.damaged_lines
    if keep and extracts != kept:
        with suppress(OSError):  # It only saves time.
            files.write_atomically(_path(layout), _FORMAT.dump_json(extracts), mode=0o600)
    past.transcripts = len(extracts)
    _add_once(past, extracts.values())
    return past


def identity(message: Message) -> str:
    """A replay may give a message a new id, but it keeps its time."""
    return f"{message.at or message.uuid or message.attempt} {message.text}"


def _add_once(past: Past, extracts: Iterable[Extract]) -> None:
    """A resumed history begins as the original does and goes on longer, so the original comes first."""
    messages: dict[str, Message] = {}
    detours: dict[tuple[str, str], Detour] = {}
    for extract in sorted(extracts, key=lambda it: [message.at for message in it.messages]):
        for message in extract.messages:
            messages.setdefault(identity(message), message)
        for detour in extract.detours:
            detours.setdefault((detour.call_id or detour.attempt, detour.at), detour)
    past.messages, past.detours = list(messages.values()), list(detours.values())


def _extract(source: Source, stamp: str, root: str) -> Extract:
    is_shared_database = source.agent == "opencode"
    with suppress(OSError):  # Reading it will say what is wrong.
        if not is_shared_database and os.path.getsize(source.path) > MOST_BYTES:
            raise UnreadableError(f"it is larger than {MOST_BYTES >> 20} MB")
    listener = Listener(source)
    counts: Counter[type] = Counter()

    def heard() -> Iterator[Step]:
        for step in transcripts.steps_of(source):
            counts[type(step)] += 1
            listener.hear(step)
            yield step

    detours = list(detours_in(calls_among(heard(), source, root)))
    if counts.keys() == {Damaged}:
        raise UnreadableError("it is damaged, or in an unknown format")
    return Extract(stamp, listener.messages, detours, counts[Damaged])


def _kept(layout: Layout) -> dict[str, Extract]:
    try:
        with open(_path(layout), "rb") as file:
            return _FORMAT.validate_json(file.read())
    except (OSError, ValidationError):
        return {}


def _path(layout: Layout) -> str:
    return os.path.join(layout.shared, _KEPT_FILE)
