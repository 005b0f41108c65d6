"""Files as a transcript shows them: whole where it can, and otherwise the piece that an edit names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from hardwon.agents.event import Edit
from hardwon.agents.transcripts.calls import Call
from hardwon.core.changes import unchanged_ends
from hardwon.core.text import unix_lines, well_formed
from hardwon.evidence.replayed.single_calls import creates
from hardwon.evidence.rules.records import Outcome
from hardwon.guards.active import ActiveGuard, Hit, Verdict
from hardwon.guards.judge import judge
from hardwon.guards.occasions import added_text
from hardwon.guards.replay.sieve import CONTEXT, Sieve, callee_of, reaches_far

_TOP_LEVEL = re.compile(r"[^\s)\]}]")
_sieve_for = lru_cache(maxsize=1024)(Sieve)


@dataclass(frozen=True)
class Change:
    path: str
    at: str | None
    before: str
    after: str
    # The whole file; only the edit's own old and new text; or new content over a file that is not shown.
    shows: Literal["file", "piece", "new content"]
    was_refused: bool

    @property
    def is_whole(self) -> bool:
        return self.shows != "piece"

    @cached_property
    def added(self) -> str:
        return added_text(*self._blocks)

    def shows_enough_for(self, active: ActiveGuard) -> bool:
        """To hold a hit against the attempt. What would excuse it may lie just outside a piece."""
        if self.shows != "piece":
            return self.shows == "file"
        # A whole call reads the same wherever it stands. A function that lacks something may only be cut short.
        is_about_a_lack = active.rule and "'not':" in ascii(active.rule) and not callee_of(active)
        return not (active.guard.unless or is_about_a_lack or (active.rule and reaches_far(active)))

    def comes_near(self, active: ActiveGuard) -> bool:
        """Whether it touches code that has the guard's literal."""
        return active.could_match(self._folded) and _sieve_for(active).may_add_a_match(self.path, self._patch)

    def judged_by(self, active: ActiveGuard) -> Verdict:
        """Parsing whole files is most of a replay's cost, so the blocks that changed are tried first."""
        if active.rule and not reaches_far(active) and self._blocks[1] != self.after:
            verdict = judge([active], self.path, *self._blocks)
            if not (verdict.hits or verdict.failed or verdict.skipped):
                return verdict
        return judge([active], self.path, self.before, self.after)

    @cached_property
    def _span(self) -> tuple[list[str], list[str], int, int]:
        """The old lines, the new lines, and how many of each are unchanged at the start and at the end."""
        old, new = self.before.split("\n"), self.after.split("\n")
        return old, new, *unchanged_ends(old, new)

    @cached_property
    def _folded(self) -> str:
        return self._patch.decode().casefold()

    @cached_property
    def _patch(self) -> bytes:
        """One hunk, as git would write it."""
        old, new, start, end = self._span
        parts = (
            (" ", new[max(start - CONTEXT, 0) : start]),
            ("-", old[start : len(old) - end]),
            ("+", new[start : len(new) - end]),
            (" ", new[len(new) - end :][:CONTEXT]),
        )
        return "\n".join(["\n@@ ", *(sign + line for sign, lines in parts for line in lines)]).encode()

    @cached_property
    def _blocks(self) -> tuple[str, str]:
        """Both sides, cut to the top-level blocks that hold the change."""
        old, new, start, end = self._span
        start -= 1
        while start > 0 and not _opens_a_block(new, start):
            start -= 1
        while end > 0 and not (_opens_a_block(new, len(new) - end) and _opens_a_block(old, len(old) - end)):
            end -= 1
        start = max(start, 0)
        return "\n".join(old[start : len(old) - end]), "\n".join(new[start : len(new) - end])


def _opens_a_block(lines: Sequence[str], number: int) -> bool:
    return bool(_TOP_LEVEL.match(lines[number])) and number > 0 and not lines[number - 1].strip()


class FileTexts:
    """Of the files that an attempt edits: each as it found it, and as it left it."""

    def __init__(self) -> None:
        self._found: dict[str, str] = {}
        self._latest: dict[str, str] = {}  # A file is dropped when an edit of it cannot be followed.

    def change(self, path: str, edit: Edit, call: Call) -> Change:
        known = "" if creates(edit, call) else self._latest.get(path)
        if call.before is not None and len(call.event.edits) == 1:
            known = unix_lines(well_formed(call.before))
        before, after = edit.sides(known or "")
        shows: Literal["file", "piece", "new content"] = "file" if before == known else "piece"
        if edit.is_sketch:
            shows = "piece"
        elif edit.content is not None and known is None:
            shows = "new content"
        if not call.event.refused:
            self._latest.pop(path, None)
            if shows != "piece":
                self._latest[path] = after
            if shows == "file":
                self._found.setdefault(path, before)
        return Change(path, call.at, before, after, shows, call.event.refused)

    def has_lost(self, line: str, *, besides: str) -> bool:
        """Whether the attempt took such a line out of another file."""
        code = line.strip()
        others = (path for path in self._found if path != besides and path in self._latest)
        return any(self._latest[path].count(code) < self._found[path].count(code) for path in others)

    def fate_of(self, hits: Sequence[Hit], change: Change) -> Outcome:
        if change.was_refused:
            return "mended"
        latest = self._latest.get(change.path)
        if latest is None:
            return "broken"
        if latest == change.after or any(_plainly_stands(hit, change, latest) for hit in hits):
            return "shipped"
        # It was edited since, and may be the same mistake still.
        found = self._found.get(change.path, change.before)
        return "shipped" if judge([hits[0].active], change.path, found, latest).standing else "mended"


def _plainly_stands(hit: Hit, change: Change, latest: str) -> bool:
    """Its lines are as they were written, with the line above, where a waiver could go."""
    first, last, _ = hit.matches[0]
    lines = "\n".join([*hit.file_lines[max(first - 1, 0) : last + 1], ""])
    return not reaches_far(hit.active) and latest.count(lines) > change.before.count(lines)
