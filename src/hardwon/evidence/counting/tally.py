"""The pass itself: from events, wherever they are stored, to opportunities. It redoes only what can have changed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from hardwon.core.errors import StoreError
from hardwon.core.text import digest
from hardwon.evidence.counting import attempt_record, later_sightings
from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.evidence.counting.attempt_record import AttemptRecord, read_attempt
from hardwon.evidence.counting.guard_coverage import FOREVER, GuardCoverage
from hardwon.evidence.counting.later_sightings import Suspects, trace_findings
from hardwon.evidence.counting.outcomes import LaterEvidence, depends_on_others, opportunities
from hardwon.store.event_types import Kind
from hardwon.store.ledger.events import Fact
from hardwon.store.ledger.protocol import Feed

TALLIED: tuple[Kind, ...] = ("delivered", "exposed", "retrieved", "used")
_ABOUT_RULES: tuple[Kind, ...] = ("replayed", "rule-dated", "taught", "repeated")
_LATER_DIGESTS = "hindsight"  # The stored key of a digest of each attempt's later evidence.


class AssessmentPass:
    """Call `read`, then `conclude`, inside one `store.writing()`."""

    def __init__(self, feed: Feed, store: AssessmentStore, guards: GuardCoverage) -> None:
        self._feed, self._store, self._guards = feed, store, guards
        self._upto = feed.last()
        self._read: set[str] = set()
        self._earliest = FOREVER  # The start of the attempts that were read.
        self._has_new_events = False

    def read(self) -> None:
        """Takes in the new events, and assesses the attempts that need nothing but their own."""
        feed, store = self._feed, self._store
        after, id = store.get("position", (0, None))
        if feed.id_at(after) != id:  # Another ledger has taken the place of the one that was read.
            store.start_over()
            after = 0
        if after == self._upto:
            return
        self._has_new_events = True
        for attempt in feed.attempts(attempt_record.KINDS, after, self._upto):
            record = self._record_of(attempt)
            dependent = depends_on_others(record)
            store.store_attempt(record, dependent=dependent)
            if not dependent:
                store.store_opportunities(
                    attempt, opportunities(record, self._guards, store, LaterEvidence())
                )
            self._read.add(attempt)
            self._earliest = min([self._earliest, *(turn.start for turn in record.turns)])
        found = list(feed.findings((*later_sightings.KINDS, *_ABOUT_RULES), after, self._upto))
        store.store_findings(fact for fact in found if fact.kind not in _ABOUT_RULES)
        store.store_rule_facts(fact for fact in found if fact.kind in _ABOUT_RULES)
        store.add_tallies(feed.tallies(TALLIED, after, self._upto))
        store.put("position", (self._upto, feed.id_at(self._upto)))

    def add(self, findings: Sequence[Fact]) -> None:
        self._store.store_findings(findings)
        self._has_new_events |= bool(findings)

    def conclude(
        self,
        origins: Mapping[str, str],
        links: str,
        suspects_of: Callable[[Sequence[Fact]], Mapping[str, Suspects]],
    ) -> None:
        """`origins` has the attempt that each lesson came from. `links` changes if `suspects_of` may have."""
        store = self._store
        terms, inputs = digest(ascii(self._guards.terms)), digest(ascii([sorted(origins.items()), links]))
        last = store.get("inputs", (None, None))
        if not self._has_new_events and [terms, inputs] == last:
            return
        findings = store.findings()
        traced = trace_findings(store, findings, suspects_of(findings))
        for lesson, attempt in sorted(origins.items()):
            traced.by_attempt[attempt].origin_of[lesson] = attempt
        before = store.get(_LATER_DIGESTS, {})
        now = {attempt: digest(terms + ascii(each)) for attempt, each in traced.by_attempt.items()}
        again = store.dependent_attempts(self._earliest if terms == last[0] else "")
        again |= {attempt for attempt in {*before, *now} if before.get(attempt) != now.get(attempt)}
        for attempt in again | (self._read & now.keys()):
            later = traced.by_attempt.get(attempt, LaterEvidence())
            store.store_opportunities(
                attempt, opportunities(self._record_of(attempt), self._guards, store, later)
            )
        if again or self._read:
            store.put("clean", store.clean_runs())
        scopes = {" ".join(guard): scope.globs for guard, scope in self._guards.scopes.items()}
        store.put("paths", store.get("paths", {}) | scopes)
        store.put(_LATER_DIGESTS, now)
        store.put("inputs", (terms, inputs))
        for name in ("unchecked", "untraced", "false_hits"):
            store.put(name, getattr(traced, name))

    def _record_of(self, attempt: str) -> AttemptRecord:
        try:
            return read_attempt(attempt, self._feed.facts_of(attempt, attempt_record.KINDS, self._upto))
        except (LookupError, TypeError, ValueError):
            raise StoreError(
                f"An event of attempt {attempt} is not one that hardwon wrote.",
                "Move the ledger and that attempt's spool aside; the next command folds the other spools again.",
            ) from None
