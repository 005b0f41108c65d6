"""What each attempt did about each rule: from its receipts, or else from its replayed transcript."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from hardwon.core.lesson import Lesson
from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.evidence.opportunity import CAUGHT, DID_NOT_RUN, MISSED, NOT_APPLICABLE, Opportunity, Version
from hardwon.evidence.rules.records import OUTCOMES, WORST_FIRST, Conduct, Outcome
from hardwon.evidence.rules.sessions import as_first_named, as_if_kept
from hardwon.evidence.rules.signature import signature_of
from hardwon.store.ledger.events import Fact

_OF_A_CATCH: dict[bool | None, Outcome] = {True: "mended", False: "shipped", None: "broken"}


class Conducts:
    """Reads the assessment once, for any number of rules. `notable` are its opportunities but the clean runs."""

    def __init__(self, store: AssessmentStore, notable: Iterable[Opportunity]) -> None:
        self._signatures: Mapping[str, str] = store.get("signatures", {})
        self._kept = as_if_kept(store.known_attempts())
        self._clean: defaultdict[Version, list[Sequence[str]]] = defaultdict(list)
        for guards, attempts in store.clean_groups():
            for guard in guards:
                self._clean[guard].append(attempts)
        self._notable: defaultdict[Version, list[Opportunity]] = defaultdict(list)
        for each in notable:
            self._notable[each.lesson, each.version].append(each)
        self._versions: defaultdict[str, list[str]] = defaultdict(list)
        for lesson, version in {*self._clean, *self._notable}:
            self._versions[lesson].append(version)
        self._occasions = store.occasions()
        self._replayed = _latest_replays(store.rule_facts("replayed"))

    def of(self, lesson: Lesson, since: str | None) -> tuple[list[Conduct], set[str]]:
        """One for each attempt in which the rule applied, or may have. Then all attempts that were looked at.

        Those are the ones that were replayed for it, and those that a hook saw `since` its admission.
        """
        replayed = self._replayed.get(signature_of(lesson), {})
        found = {attempt: conduct for attempt, conduct in replayed.items() if conduct}
        for attempt, conduct in self._from_receipts(lesson).items():
            if conduct.outcome != "unknown" or attempt not in found:
                found[attempt] = conduct
        looked_at = {each.attempt for each in self._kept.values() if since and each.at >= since}
        looked_at.update(replayed, found)
        for copy in self._copies_among(replayed, looked_at):
            looked_at.discard(copy)
            found.pop(copy, None)
        return list(found.values()), looked_at

    def session_of(self, attempt: str) -> str:
        """A subagent's parent. Any other attempt is its own."""
        return self._kept[attempt].attempt if attempt in self._kept else attempt

    def _copies_among(self, replayed: Iterable[str], looked_at: Set[str]) -> Iterator[str]:
        """A transcript that a second clone has replayed counts only if the first says nothing of this rule."""
        counted = set()
        for attempt in sorted(each for each in replayed if each != as_first_named(each)):
            original = as_first_named(attempt)
            if attempt not in self._kept and (original in looked_at or original in counted):
                yield attempt
            counted.add(original)

    def _from_receipts(self, lesson: Lesson) -> dict[str, Conduct]:
        guards = list(self._judging_alike(lesson))
        clean: set[str] = set().union(*(group for guard in guards for group in self._clean.get(guard, ())))
        if lesson.guard and lesson.guard.occasion:
            clean &= self._occasions.get(lesson.id, set())
        found = {conduct.attempt: conduct for conduct in map(self._kept.__getitem__, clean)}
        for each in (each for guard in guards for each in self._notable.get(guard, ())):
            kept = self._kept.get(each.attempt) or _by_hand(each)
            outcomes = (_outcome_of(each), found.get(kept.attempt, kept).outcome)
            found[kept.attempt] = kept._replace(outcome=min(outcomes, key=WORST_FIRST.index))
        return found

    def _judging_alike(self, lesson: Lesson) -> Iterator[Version]:
        """A version with another pattern or other paths counted something else."""
        signature = signature_of(lesson)
        for version in self._versions.get(lesson.id, ()):
            if version == lesson.version or self._signatures.get(f"{lesson.id} {version}") == signature:
                yield lesson.id, version


def _by_hand(each: Opportunity) -> Conduct:
    return Conduct(each.attempt, each.at, "kept", "receipts", each.agent, each.model)


def _outcome_of(each: Opportunity) -> Outcome:
    if each.outcome == CAUGHT:
        return _OF_A_CATCH[each.mended]
    if each.outcome in (MISSED, DID_NOT_RUN):
        return "shipped"
    return "kept" if each.outcome == NOT_APPLICABLE else "unknown"


def _resumed_elsewhere(facts: Sequence[Fact]) -> set[str]:
    """The attempts whose work another one's transcript holds too, and goes on from."""
    lengths: defaultdict[str, dict[str, int]] = defaultdict(dict)  # By history and attempt.
    for fact in facts:
        if history := fact.data.get("history"):
            lengths[history][as_first_named(fact.attempt or "")] = fact.data.get("calls", 0)
    ranked = (sorted(each, key=lambda attempt: (each[attempt], attempt)) for each in lengths.values())
    return {attempt for shortest_first in ranked for attempt in shortest_first[:-1]}


def _latest_replays(facts: Sequence[Fact]) -> dict[str, dict[str, Conduct | None]]:
    """By a guard's signature and the attempt. None where it did not apply. The latest replay stands."""
    found: defaultdict[str, dict[str, Conduct | None]] = defaultdict(dict)
    resumed = _resumed_elsewhere(facts)
    for fact in facts:
        data, attempt = fact.data, fact.attempt or ""
        if as_first_named(attempt) in resumed:
            continue
        for signature in data.get("passed_by", ()):
            found[signature][attempt] = None
        for outcome in OUTCOMES:
            conduct = Conduct(
                attempt, data["began"], outcome, "transcript", data.get("agent"), data.get("model")
            )
            for signature in data.get(outcome, ()):
                found[signature][attempt] = conduct
    return found
