"""What one attempt's transcript shows, set against what the attempt was given.

A lesson is *exposed* if all that we gave, up to its closing mark, stands there as hook context or as the reason for a
denied tool. The end alone is not enough, since Codex cuts out the middle. A record of the hook's raw output, a file
that the agent read and its own echo do not count.

It is *used* if the attempt's replies hold its id. A copy of our fenced text, reasoning, tool arguments, summaries for
compaction, history inherited from a parent, a child's report and a lesson that the attempt proposed do not count.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from hardwon.agents import transcripts
from hardwon.agents.transcripts.passage import FENCE, Passage, Source, UnreadableError
from hardwon.core.entry import SEARCHABLE
from hardwon.core.text import shorten, well_formed
from hardwon.evidence.citations import candidates
from hardwon.store.event_types import Kind
from hardwon.store.index.entries import entries_starting
from hardwon.store.ledger.database import Recorded
from hardwon.store.spool.events import stored_text
from hardwon.store.workspace import Workspace
from hardwon.system import files

OF_AN_ATTEMPT: tuple[Kind, ...] = ("delivered", "exposed", "retrieved", "acknowledged", "used")
_OPENING_CHARS = 160  # Past the fence and the first sentence, which manifests share.
_ESCAPED = {"lt": "<", "gt": ">", "quot": '"', "apos": "'", "#39": "'", "amp": "&"}
_ESCAPE = re.compile(f"&(?:amp;){{0,8}}({'|'.join(_ESCAPED)});")


@dataclass(slots=True)
class Reading:
    arrived: dict[str, str] = field(default_factory=dict)  # When, by the manifest's digest.
    cut: set[str] = field(default_factory=set)
    unkept: set[str] = field(default_factory=set)  # Manifests whose text we no longer have.
    cited: dict[str, tuple[str, str]] = field(default_factory=dict)  # Time and version, by lesson.
    facts: dict[str, str] = field(default_factory=dict)
    problem: str | None = None


def read(
    workspace: Workspace, attempt: Mapping[str, Any], source: Source, given: Sequence[Recorded]
) -> Reading:
    """`given` are the attempt's receipts of the kinds in OF_AN_ATTEMPT, oldest first."""
    reader = _Reader(workspace, attempt, given)
    try:
        for passage in transcripts.passages(source):
            reader.take(passage)
    except UnreadableError as error:
        reader.reading.problem = str(error)
    return reader.reading


class _Reader:
    def __init__(self, workspace: Workspace, attempt: Mapping[str, Any], given: Sequence[Recorded]) -> None:
        self.reading = Reading()
        self._workspace = workspace
        self._attempt = attempt
        self._present_version = lru_cache(4096)(self._look_up)
        self._receipts: dict[str | None, list[Recorded]] = {}
        self._sent: dict[str, list[str]] = {}
        for event in given:
            self._receipts.setdefault(event.lesson, []).append(event)
            if event.kind == "delivered" and event.data.get("manifest"):
                self._sent.setdefault(event.data["manifest"], []).append(event.at)
        self._texts = {digest: _plain(stored_text(workspace.layout, digest) or "") for digest in self._sent}
        self.reading.unkept = {digest for digest, text in self._texts.items() if not text}

    def take(self, passage: Passage) -> None:
        if passage.kind == "context":
            if FENCE in passage.text:
                self._context(passage)
        elif passage.at and passage.at < self._attempt["started"]:
            return  # History that it inherited.
        elif passage.kind == "said":
            self._said(passage)
        elif passage.kind != "typed" and passage.kind not in self.reading.facts:
            self.reading.facts[passage.kind] = shorten(well_formed(passage.text), 100)

    def _context(self, passage: Passage) -> None:
        """The whole text must be there: one client cuts out the middle, and leaves the end."""
        rest = _plain(passage.text)
        due = {digest: sent for digest in self._sent if (sent := self._sent_for(digest, passage))}
        for digest, sent in due.items():
            if f"(end {digest})" in rest and self._texts[digest] in rest:
                rest = rest.replace(self._texts[digest], "")
                self.reading.arrived.setdefault(digest, max(passage.at or sent, sent))
        self.reading.cut |= {digest for digest in due if self._texts[digest][:_OPENING_CHARS] in rest}

    def _sent_for(self, digest: str, passage: Passage) -> str | None:
        times = self._sent[digest] if self._texts[digest] else []
        during = (at for at in times if not passage.since or passage.since <= at <= (passage.at or at))
        return next(during, None)

    def _said(self, passage: Passage) -> None:
        at = passage.at or files.now()
        for id in candidates(well_formed(passage.text)) - self.reading.cited.keys():
            had = [event.version for event in self._receipts.get(id, ()) if event.at <= at]
            if version := had[-1] if had else self._present_version(id):
                self.reading.cited[id] = at, version

    def _look_up(self, id: str) -> str | None:
        """To report a lesson that it has just proposed is not to use it."""
        for entry in entries_starting(self._workspace.index, id)[:1]:
            lesson = entry.lesson
            if lesson.id == id and entry.status in SEARCHABLE and lesson.attempt != self._attempt["id"]:
                return lesson.version
        return None


def _plain(text: str) -> str:
    """Clients escape our text, which may hold escapes already, and trim its white space."""
    return " ".join(_ESCAPE.sub(lambda found: _ESCAPED[found[1]], text).split())
