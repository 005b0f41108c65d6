"""Which attempt wrote some lines, from the hashes in the ledger."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from hardwon.core.changes import added_hashes, split_hashes
from hardwon.evidence.counting.attempt_record import KINDS, WrittenLines, read_attempt, stamp
from hardwon.evidence.counting.authorship import writers
from hardwon.evidence.counting.guard_coverage import FOREVER
from hardwon.store.ledger.database import Ledger
from hardwon.store.ledger.protocol import Feed


@dataclass(frozen=True, slots=True)
class Origin:
    attempt: str | None = None
    reason: str | None = None  # Why it is unknown.
    event: str | None = None  # The `write` or `found` that shows it.

    def to_json(self) -> dict[str, Any]:
        return {"attempt": self.attempt, "reason": self.reason, "event": self.event}


class Origins:
    """Reads the ledger once, for any number of questions. It answers by the assessment's rule."""

    def __init__(self, ledger: Ledger) -> None:
        self._history = _LedgerHistory(ledger.feed)

    def of(self, path: str, lines: Iterable[str], before: str | None = None) -> Origin:
        """The one attempt that wrote all these lines of the path, before a time in ISO 8601 with its zone."""
        wanted = set(added_hashes("", "\n".join(lines)))
        if not wanted:
            return Origin(reason="the lines hold nothing but punctuation")
        until = stamp(datetime.fromisoformat(before).astimezone(UTC)) if before else FOREVER
        traced = [writers(path, hash, until, self._history) for hash in sorted(wanted)]
        writes = [write for found, _ in traced for write in found]
        attempts = {write.attempt for write in writes}
        if not writes and self._history.never_landed(path) & wanted:
            return Origin(reason="an attempt set out to write these lines, but nothing shows that it did")
        if not writes:
            return Origin(reason="no recorded attempt wrote these lines")
        if len(attempts) > 1:
            return Origin(reason=f"{len(attempts)} attempts wrote such lines")
        if not all(found for found, _ in traced):
            return Origin(reason="an attempt wrote only some of these lines")
        if doubt := next((doubt for _, doubt in traced if doubt), None):
            return Origin(reason=doubt)
        last = max(writes, key=lambda write: write.at)
        return Origin(last.attempt, event=last.event)


class _LedgerHistory:
    """What the attempts wrote, and when each was at work."""

    def __init__(self, feed: Feed) -> None:
        self._written: defaultdict[str, list[WrittenLines]] = defaultdict(list)
        self._intended: defaultdict[str, list[str]] = defaultdict(list)
        self._turns: list[tuple[str, str, str, str, bool]] = []
        upto = feed.last()
        for attempt in feed.attempts(KINDS, 0, upto):
            record = read_attempt(attempt, feed.facts_of(attempt, KINDS, upto))
            self._turns += [(attempt, record.worktree, it.start, it.end, it.delegated) for it in record.turns]
            for write in record.written:
                self._written[write.path].append(write)
            for path, lines in record.edited.items():
                self._intended[path].append(lines)

    def written(self, path: str, since: str, until: str, holding: str = "") -> list[WrittenLines]:
        return [each for each in self._written[path] if since <= each.at <= until and holding in each.lines]

    def others_at_work(self, attempt: str, worktree: str, since: str, until: str) -> bool:
        return any(
            end > since and start < until and tree == worktree and (other != attempt or delegated)
            for other, tree, start, end, delegated in self._turns
        )

    def never_landed(self, path: str) -> set[str]:
        return split_hashes("".join(self._intended[path])).difference(
            *(it.hashes for it in self._written[path])
        )
