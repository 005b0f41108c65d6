"""What has been observed of each guard in one attempt, and the one outcome that follows from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hardwon.evidence.counting.attempt_record import AttemptRecord, GuardRun
from hardwon.evidence.opportunity import CLEAN, NOT_APPLICABLE, OUTCOMES, Opportunity, Version
from hardwon.store.ledger.events import Fact


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    """One reason to give a guard an outcome. The fields are those of `Opportunity`."""

    outcome: str
    at: str
    reason: str
    events: tuple[str, ...]
    checkpoint: str | None = None
    channel: str = "hook"
    sighting: str | None = None
    mended: bool | None = None


@dataclass(slots=True)
class Observations:
    by_guard: defaultdict[Version, list[Observation]] = field(default_factory=lambda: defaultdict(list))
    first_run: dict[Version, GuardRun] = field(default_factory=dict)  # On the attempt's own work.
    waived: set[Version] = field(default_factory=set)
    with_false_hit: set[Version] = field(default_factory=set)

    def guards(self) -> list[Version]:
        """All that the attempt has met so far."""
        return sorted({*self.first_run, *self.by_guard})

    def add(self, guard: Version, observation: Observation) -> None:
        self.by_guard[guard].append(observation)

    def add_for_each(
        self, guards: Iterable[Version], outcome: str, reason: str, fact: Fact, checkpoint: str | None = None
    ) -> None:
        """One event shows the same of all these guards. `checkpoint` is for an event that names none."""
        checkpoint = fact.data.get("checkpoint", checkpoint)
        shown = Observation(
            outcome=outcome, at=fact.at, reason=reason, events=(fact.id,), checkpoint=checkpoint
        )
        for guard in guards:
            self.add(guard, shown)

    def opportunity(self, record: AttemptRecord, guard: Version, *, eligible: bool) -> Opportunity:
        """The outcome that comes first in `OUTCOMES`, as it was first observed, with every event that shows it."""
        observed = self.by_guard.get(guard) or [_clean(self.first_run[guard])]
        outcome = min((each.outcome for each in observed), key=OUTCOMES.index)
        agreeing = [each for each in observed if each.outcome == outcome]
        # What a hook or a check saw comes before a person's word.
        first = min(agreeing, key=lambda each: (each.channel == "hand", each.at, each.events))
        lesson, version = guard
        return Opportunity(
            attempt=record.attempt,
            lesson=lesson,
            version=version,
            task=record.about.get("workflow"),
            agent=record.about.get("agent"),
            model=record.model,
            eligible=eligible,
            at=first.at,
            outcome=outcome,
            reason=first.reason,
            channel=first.channel,
            checkpoint=first.checkpoint,
            events=tuple(sorted({event for each in agreeing for event in each.events})),
            sighting=first.sighting,
            mended=_all_mended(agreeing),
            waived=guard in self.waived,
            false_hit=guard in self.with_false_hit,
        )


def _clean(run: GuardRun) -> Observation:
    return Observation(
        outcome=NOT_APPLICABLE, at=run.fact.at, reason=CLEAN, events=(run.fact.id,), checkpoint=run.checkpoint
    )


def _all_mended(observed: Sequence[Observation]) -> bool | None:
    """False if any hit still stood, True if each is known to be gone, and otherwise unknown."""
    answers = {each.mended for each in observed if each.channel != "hand"}
    if False in answers:
        return False
    if answers == {True}:
        return True
    return None
