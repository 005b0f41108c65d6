"""What a replay found, and what the ledger keeps of it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from hardwon.core.errors import StoreError
from hardwon.store.event_types import Replay as ReplayFields
from hardwon.store.event_types import ReplayExample
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import open_ledger
from hardwon.store.spool.events import record

FATES = {
    "later_fixed": "later fixed the same way",
    "later_removed": "later removed",
    "still_stands": "still stands",
}
_MOST_EXAMPLES = 3  # Of each fate.


@dataclass(slots=True)
class Flagged:
    """A match that a past commit added."""

    commit: str
    date: str
    subject: str
    path: str
    line: int
    text: str
    fate: str = "still_stands"
    ended_by: str | None = None  # None also for one that went in a merge.
    now: str | None = None  # Where it still stands, as path:line.


@dataclass(slots=True)
class Replay:
    lesson: str
    version: str
    head: str
    commits: int
    flagged: list[Flagged] = field(default_factory=list)  # Newest first.
    untraced: list[str] = field(default_factory=list)  # Hits at `head` that none of these commits added.
    unread: dict[str, str] = field(default_factory=dict)  # By path, why the guard could not look.
    history_ends: str | None = None

    def with_fate(self, fate: str) -> list[Flagged]:
        return [each for each in self.flagged if each.fate == fate]

    def summary(self) -> dict[str, Any]:
        """Without any line of a file."""
        return dict(self.to_event())

    def to_event(self) -> ReplayFields:
        examples: list[ReplayExample] = [
            {"commit": each.commit, "path": each.path, "line": each.line, "fate": fate}
            for fate in FATES
            for each in self.with_fate(fate)[:_MOST_EXAMPLES]
        ]
        return {
            "lesson": self.lesson,
            "version": self.version,
            "head": self.head,
            "commits": self.commits,
            "later_fixed": len(self.with_fate("later_fixed")),
            "later_removed": len(self.with_fate("later_removed")),
            "still_stands": len(self.with_fate("still_stands")),
            "history_ends": self.history_ends,
            "files_unread": len(self.unread),
            "examples": examples,
        }

    def to_json(self) -> dict[str, Any]:
        return self.summary() | {
            "flagged": [asdict(each) for each in self.flagged],
            "untraced": self.untraced,
            "unread": [{"path": path, "reason": cause} for path, cause in self.unread.items()],
        }


def record_replay(layout: Layout, replay: Replay) -> None:
    record(layout, None, "replay", **replay.to_event())


def last_replay(layout: Layout, lesson: str, version: str) -> dict[str, Any] | None:
    """The summary of this version's latest, with its time."""
    try:
        with open_ledger(layout) as ledger:
            events = [each for each in ledger.events(("replay",), lesson=lesson) if each.version == version]
    except StoreError:
        return None
    return {"lesson": lesson, "version": version, "at": events[-1].at, **events[-1].data} if events else None
