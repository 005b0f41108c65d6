"""Replays what is new, and records the outcomes: ids and no words.

A transcript is read again only if it, or a guard, has changed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import chain, repeat

from hardwon.agents.transcripts.passage import UnreadableError
from hardwon.core.entry import SEARCHABLE, Entry
from hardwon.core.errors import HardwonError
from hardwon.core.text import digest
from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.evidence.replayed.attempts import PastAttempt, past_attempts
from hardwon.evidence.replayed.playing import play
from hardwon.evidence.rules.records import OUTCOMES
from hardwon.evidence.rules.signature import signature_of
from hardwon.guards.active import ActiveGuard
from hardwon.guards.proof import activate
from hardwon.store.layout import Layout
from hardwon.store.spool.events import Spool

_Name = tuple[str, bool]  # A guard's signature, and whether the guard is the user's own.


def replay_what_is_new(layout: Layout, store: AssessmentStore, entries: Iterable[Entry]) -> None:
    guards = _by_signature(entries)
    done: defaultdict[tuple[str | None, str], set[_Name]] = defaultdict(set)  # By attempt and stamp.
    for fact in store.rule_facts("replayed") if guards else ():
        played = (*(fact.data.get(outcome, ()) for outcome in OUTCOMES), fact.data.get("passed_by", ()))
        is_private = fact.data.get("private", False)
        done[fact.attempt, fact.data.get("stamp", "")].update(zip(chain(*played), repeat(is_private)))
    for attempt in past_attempts(layout) if guards else ():
        stamp = attempt.stamp
        if new := {name: guard for name, guard in guards.items() if name not in done[attempt.id, stamp]}:
            with suppress(UnreadableError):  # `replay --transcripts` names those.
                _replay(layout, attempt, stamp, new)


def _by_signature(entries: Iterable[Entry]) -> dict[_Name, ActiveGuard]:
    """Proposed guards too: their row is what a person needs in order to decide on them."""
    found = {}
    for entry in entries:
        guard = entry.lesson.guard
        if guard and guard.type != "test" and entry.status in SEARCHABLE:
            with suppress(HardwonError):  # The index has warned of a guard that cannot run.
                found[signature_of(entry.lesson), entry.lesson.scope == "user"] = activate(entry.lesson)
    return found


def _replay(layout: Layout, attempt: PastAttempt, stamp: str, guards: Mapping[_Name, ActiveGuard]) -> None:
    """The user's own guards get an event of their own, which never leaves the device."""
    work = attempt.read()
    played = play(attempt, work, list(guards.values()))
    by_privacy: defaultdict[bool, dict[str, list[str]]] = defaultdict(dict)
    for (signature, is_private), active in sorted(guards.items()):
        by_privacy[is_private].setdefault(played[active].outcome or "passed_by", []).append(signature)
    with Spool(layout, None) as spool:
        for is_private, signatures in by_privacy.items():
            subject = ["replayed", attempt.id, stamp, is_private, signatures]
            spool.append_unchecked(
                "replayed",
                id=digest(ascii(subject), 24),  # A ledger takes an id once.
                attempt=attempt.id,
                stamp=stamp,
                private=is_private or None,
                began=work.began,
                history=work.history,
                calls=len(work.calls),
                agent=attempt.agent,
                model=work.model,
                **signatures,
            )
