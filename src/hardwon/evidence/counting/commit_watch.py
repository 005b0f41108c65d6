"""Finds the matches that commits have added while their guard was in force, whether or not a hook ran."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from hardwon.core.changes import line_hash
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson
from hardwon.core.text import digest, well_formed
from hardwon.evidence.counting.attempt_record import stamp
from hardwon.evidence.counting.guard_coverage import TimeInForce
from hardwon.guards.active import ActiveGuard
from hardwon.store.event_types import EventData
from hardwon.store.layout import FOLDER
from hardwon.store.ledger.events import Fact
from hardwon.system.git.changes import Change
from hardwon.system.git.history import stream
from hardwon.system.git.run import ask, git

Watched = tuple[TimeInForce, Lesson]


def committed_matches(
    root: str, terms: Sequence[Watched], looked_at: dict[str, str]
) -> tuple[list[Fact], dict[str, str]]:
    """As `sighting` events. `looked_at` has the commit that each term was last followed to; so has the result."""
    watched = {
        " ".join((*it[0].guard, it[0].since)): it for it in terms if it[0].scope.type in ("regex", "ast")
    }
    head = ask(root, "rev-parse", "--verify", "--quiet", "HEAD") if watched else None
    if head is None:
        return [], {}
    behind = defaultdict(list)
    for name, each in watched.items():
        if looked_at.get(name) != head:
            behind[looked_at.get(name)].append(each)
    found = [fact for old, group in behind.items() for fact in _matches(root, group, old, head)]
    return found, dict.fromkeys(watched, head)


def _matches(root: str, watched: Sequence[Watched], old: str | None, head: str) -> Iterator[Fact]:
    from hardwon.guards.check.run import (
        judge_changes,  # These load the engines, which most passes do without.
    )
    from hardwon.guards.proof import activate

    guards: list[tuple[TimeInForce, ActiveGuard]] = []
    for term, lesson in watched:
        with suppress(HardwonError):  # The index has warned that it cannot run.
            guards.append((term, activate(lesson)))
    times = _commits(root, min(term.since for term, _ in watched), old, head)
    for commit in stream(root, list(times)) if times else ():
        written, committed = times[commit.id]
        due = [active for term, active in guards if _in_term(root, term, commit.id, written)]
        changes = [Change(it.path, it.before, it.after) for it in commit.changes() if it.after] if due else []
        for hit in judge_changes(root, due, changes).hits:
            if not hit.waived:
                lesson_id, path, hash = hit.active.lesson, well_formed(hit.path), line_hash(hit.text)
                # A rebase keeps the author's time, so the same match is not counted again.
                id = digest(json.dumps(["committed", lesson_id, path, hash, written]), 16)
                data: EventData = {
                    "source": "guard",
                    "type": "guard",
                    "target": lesson_id,
                    "commit": commit.id,
                    "path": path,
                    "hash": hash,
                    "message": "it got through unchecked",
                    "line": hit.line,
                }
                at = _time(committed + 0.999)
                yield Fact(id, at, "sighting", None, lesson_id, hit.active.version, data)


def _commits(root: str, since: str, old: str | None, head: str) -> dict[str, tuple[int, int]]:
    """When each was written and when committed. Git shows a shallow clone's oldest as adding every file."""
    known = [f"^{old}"] if old and ask(root, "rev-parse", "--verify", "--quiet", f"{old}^{{commit}}") else []
    shallow = ask(root, "rev-parse", "--is-shallow-repository") == "true"
    start = int(datetime.fromisoformat(since).timestamp())
    options = ("--no-merges", f"--min-parents={shallow:d}", f"--max-age={start}", "--format=%H %at %ct")
    lines = git(root, "rev-list", "--reverse", *options, head, *known, "--").decode().splitlines()
    return {id: (int(written), int(committed)) for id, written, committed in map(str.split, lines[1::2])}


def _in_term(root: str, term: TimeInForce, commit: str, written: int) -> bool:
    if _time(written) < term.since <= _time(written + 0.999):
        # Git keeps whole seconds. A commit that holds a review of the lesson came after it.
        reviews = f"{commit}:{FOLDER}/reviews/{term.guard[0]}"
        return ask(root, "rev-parse", "--verify", "--quiet", reviews) is not None
    return term.since <= _time(written) < term.until


def _time(seconds: float) -> str:
    return stamp(datetime.fromtimestamp(seconds, UTC))
