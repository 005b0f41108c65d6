"""Which attempt wrote some lines, from the hashes in the ledger."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from hardwon.core.changes import added_hashes
from hardwon.store.ledger import Ledger, Recorded

_HASH_CHARS = 8


@dataclass(frozen=True, slots=True)
class Origin:
    attempt: str | None = None
    reason: str | None = None  # Why it is unknown.
    event: str | None = None  # The `write` that shows it.

    def to_json(self) -> dict[str, Any]:
        return {"attempt": self.attempt, "reason": self.reason, "event": self.event}


class Origins:
    """Reads the ledger's writes once, for any number of questions."""

    def __init__(self, ledger: Ledger) -> None:
        self._writes: dict[str, list[Recorded]] = {}
        self._landed: set[str] = set()
        waiting: dict[tuple[str | None, str], Recorded] = {}
        for event in ledger.events(("write", "landed")):
            if event.kind == "write" and event.attempt:
                self._writes.setdefault(event.data["path"], []).append(event)
                waiting[event.attempt, event.data["path"]] = event  # One that was still waiting had failed.
            for path in event.data.get("paths", ()):
                if write := waiting.pop((event.attempt, path), None):
                    self._landed.add(write.id)

    def of(self, path: str, lines: Iterable[str], before: str | None = None) -> Origin:
        """The one attempt that wrote all these lines of the path, before a time in ISO 8601 with its zone."""
        wanted = set(added_hashes("", "\n".join(lines)))
        if not wanted:
            return Origin(reason="the lines hold nothing but punctuation")
        writes = [
            write
            for write in self._writes.get(path, ())
            if wanted & _hashes(write)
            and (before is None or datetime.fromisoformat(write.at) <= datetime.fromisoformat(before))
        ]
        landed = [write for write in writes if write.id in self._landed]
        attempts = {write.attempt for write in landed}
        if not writes:
            return Origin(reason="no recorded attempt wrote these lines")
        if not landed:
            return Origin(reason="an attempt set out to write these lines, but nothing shows that it did")
        if len(attempts) > 1:
            return Origin(reason=f"{len(attempts)} attempts wrote such lines")
        if wanted.difference(*map(_hashes, landed)):
            return Origin(reason="an attempt wrote only some of these lines")
        return Origin(landed[-1].attempt, event=landed[-1].id)


def _hashes(write: Recorded) -> set[str]:
    joined = write.data.get("lines", "")
    return {joined[at : at + _HASH_CHARS] for at in range(0, len(joined), _HASH_CHARS)}
