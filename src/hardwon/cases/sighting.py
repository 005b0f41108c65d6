"""A sighting: one observation of a defect."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from hardwon.cases.records import Case
from hardwon.store.event_types import Checkpoint
from hardwon.store.event_types import Sighting as SightingFields
from hardwon.store.ledger.events import Fact
from hardwon.store.ledger.protocol import Recorded

SOURCES = ("guard", "sarif", "junit", "hand", "fix")


@dataclass(frozen=True, slots=True)
class Sighting:
    id: str
    at: str
    source: str
    type: str | None = None  # With `target`, its signature.
    target: str | None = None
    path: str | None = None
    line: int | None = None
    hash: str | None = None  # Of that line: see `core.changes.line_hash`.
    commit: str | None = None  # Where it was seen; for a fix, its parent. None in uncommitted work.
    lesson: str | None = None
    attempt: str | None = None
    case: str | None = None
    message: str | None = None
    checkpoint: Checkpoint | None = None  # Where a guard caught it.

    @classmethod
    def from_event(cls, event: Fact | Recorded) -> Sighting:
        data = event.data
        return cls(
            id=event.id,
            at=event.at,
            source=data["source"],
            type=data.get("type"),
            target=data.get("target"),
            path=data.get("path"),
            line=data.get("line"),
            hash=data.get("hash"),
            commit=data.get("commit"),
            lesson=event.lesson,
            attempt=event.attempt,
            case=data.get("case"),
            message=data.get("message"),
            checkpoint=data.get("checkpoint"),
        )

    def to_event(self) -> SightingFields:
        return {
            "id": self.id,
            "at": self.at,
            "source": self.source,
            "type": self.type,
            "target": self.target,
            "path": self.path,
            "line": self.line,
            "hash": self.hash,
            "commit": self.commit,
            "lesson": self.lesson,
            "attempt": self.attempt,
            "case": self.case,
            "message": self.message,
            "checkpoint": self.checkpoint,
        }

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.path and self.line else self.path or ""

    @property
    def signature(self) -> str:
        return f"{self.type}:{self.target}" if self.type else ""

    def has_signature_of(self, case: Case) -> bool:
        return case.signature is not None and case.signature.names(self.type, self.target)

    def belongs_to(self, case: Case) -> bool:
        return self.case == case.id or (self.has_signature_of(case) and case.covers(self.path))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
