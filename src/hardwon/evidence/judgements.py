"""What a person adds to the count: an outcome that no hook saw, and the verdict that a hit was false."""

from __future__ import annotations

from dataclasses import dataclass

from hardwon.cases.sighting import Sighting
from hardwon.cases.sightings import find_sighting
from hardwon.cases.timeline import cleaned, find_case
from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NextAction, NotFoundError, StoreError
from hardwon.core.lesson import Lesson
from hardwon.evidence.counting.assessment import assess_into
from hardwon.evidence.counting.assessment_store import open_assessed
from hardwon.evidence.opportunity import CAUGHT, OUTCOMES, Opportunity
from hardwon.gate.person import pass_gate
from hardwon.lessons.catalogue import find_lesson
from hardwon.store.ledger.database import open_ledger
from hardwon.store.spool import events
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class ByHand:
    """An outcome that a person gave."""

    attempt: str
    lesson: str
    version: str
    outcome: str
    is_new: bool  # False if the same was on record.


@dataclass(frozen=True, slots=True)
class Added:
    given: ByHand
    now: Opportunity  # An outcome that comes earlier in the order still wins.

    @property
    def notice(self) -> str:
        given, now = self.given, self.now
        what = f"{given.outcome} for {given.lesson} in attempt {given.attempt}"
        said = f"Recorded by hand: {what}." if given.is_new else f"Nothing changed: {what} is on record."
        if now.outcome == given.outcome:
            return said
        return f"{said} It still counts as {now.outcome}, which comes first: {now.reason}."


@dataclass(frozen=True, slots=True)
class Judged:
    hit: Sighting
    false: bool
    changed: bool

    @property
    def notice(self) -> str:
        hit = f"hit of {self.hit.lesson} on {self.hit.place or 'a command'}"
        verdict = "false" if self.false else "true"
        if self.changed:
            return f"The {hit} counts as {verdict}."
        return f"Nothing changed: the {hit} already counts as {verdict}."


def add_outcome(workspace: Workspace, actor: Actor, lesson: str, outcome: str, **given: str | None) -> Added:
    return as_counted(workspace, record_outcome(workspace, actor, lesson, outcome, **given))


def as_counted(workspace: Workspace, given: ByHand) -> Added:
    with open_assessed(workspace.layout) as store:
        assess_into(workspace, store)
        met = store.opportunities(lesson=given.lesson, attempt=given.attempt)
        return Added(given, next(each for each in met if each.version == given.version))


def record_outcome(
    workspace: Workspace,
    actor: Actor,
    lesson: str,
    outcome: str,
    *,
    attempt: str | None = None,
    sighting: str | None = None,
    agent: str | None = None,
    reason: str | None = None,
) -> ByHand:
    """With `agent`, the attempt may be one that no hook saw."""
    pass_gate(workspace.layout, actor, "receipt add", [])
    about = find_lesson(workspace, lesson).lesson
    if outcome not in OUTCOMES:
        raise HardwonError(f"`{outcome}` is no outcome.", f"Use one of: {', '.join(OUTCOMES)}.")
    if about.guard is None:
        raise HardwonError(f"{about.id} has no guard, so it has no outcomes.", "Name a lesson with a guard.")
    if outcome == CAUGHT and not sighting:
        raise HardwonError(
            f"{CAUGHT} needs a sighting.",
            NextAction(
                "Give --sighting; `hardwon case sighting list` lists them.", page="Choose the sighting."
            ),
        )
    with open_ledger(workspace.layout) as ledger:
        seen = find_sighting(ledger, sighting) if sighting else None
        attempt = cleaned(attempt) or (seen.attempt if seen else None)
        if not attempt:
            raise HardwonError(
                "An outcome is one attempt's.",
                NextAction("Give --attempt; `hardwon receipt list` shows them.", page="Name the attempt."),
            )
        if not (agent or ledger.count(("outcome",), attempt=attempt)):
            try:
                attempt = str(ledger.attempt(attempt)["id"])
            except NotFoundError as error:
                raise NotFoundError(
                    error.problem,
                    NextAction(
                        "For one that no hook saw, add --agent NAME.",
                        page="For one that no hook saw, name its agent too.",
                    ),
                ) from None
    with open_assessed(workspace.layout) as store:
        assess_into(workspace, store)
        if seen:
            _check_sighting(
                workspace, seen, about, attempt, list(store.opportunities(clean=False, lesson=about.id))
            )
        met = sorted(store.opportunities(lesson=about.id, attempt=attempt), key=lambda each: each.at)
        version = met[-1].version if met else about.version
    said = {"outcome": outcome, "sighting": seen and seen.id, "agent": cleaned(agent) or None}
    with open_ledger(workspace.layout) as ledger:
        earlier = ledger.events(("outcome",), attempt=attempt, lesson=about.id)
    whole = said | {"reason": cleaned(reason) or None}
    is_new = not any(
        each.version == version and all(each.data.get(name) == whole[name] for name in whole)
        for each in earlier
    )
    if is_new:
        id = events.record(
            workspace.layout,
            attempt,
            "outcome",
            lesson=about.id,
            version=version,
            outcome=outcome,
            sighting=seen.id if seen else None,
            agent=cleaned(agent) or None,
            by=cleaned(actor.name),
            reason=cleaned(reason) or None,
        )
        _check_stored(workspace, id)
    return ByHand(attempt, about.id, version, outcome, is_new)


def judge_hit(
    workspace: Workspace, actor: Actor, sighting: str, *, false: bool = True, reason: str | None = None
) -> Judged:
    """The verdict is on that line of that file, whoever wrote it. The last verdict stands."""
    pass_gate(workspace.layout, actor, "receipt false", [])
    with open_ledger(workspace.layout) as ledger:
        hit = find_sighting(ledger, sighting)
    if hit.source != "guard":
        raise HardwonError(
            f"Sighting {hit.id} is not a guard's hit.",
            NextAction("See `hardwon report --lesson ID`.", page="See Evidence."),
        )
    if _is_verdict_on_record(workspace, hit, false, cleaned(reason)):
        return Judged(hit, false, changed=False)
    id = events.record(
        workspace.layout,
        None,
        "hit-judged",
        lesson=hit.lesson,
        sighting=hit.id,
        path=hit.path,
        hash=hit.hash,
        false=false,
        by=cleaned(actor.name),
        reason=cleaned(reason) or None,
    )
    _check_stored(workspace, id)
    return Judged(hit, false, changed=True)


def _is_verdict_on_record(workspace: Workspace, hit: Sighting, false: bool, reason: str) -> bool:
    with open_ledger(workspace.layout) as ledger:
        verdicts = [event.data for event in ledger.events(("hit-judged",), lesson=hit.lesson)]
    on_line = [each for each in verdicts if (each.get("path"), each.get("hash")) == (hit.path, hit.hash)]
    if not on_line:
        return not false
    last = on_line[-1]
    if last.get("clone"):  # In a pool, a device's verdict holds for that clone alone.
        return False
    return bool(last.get("false")) == false and reason in ("", last.get("reason"))


def _check_sighting(
    workspace: Workspace, seen: Sighting, lesson: Lesson, attempt: str, counted: list[Opportunity]
) -> None:
    if seen.lesson != lesson.id and not (lesson.case and seen.belongs_to(find_case(workspace, lesson.case))):
        raise HardwonError(
            f"Sighting {seen.id} is not about {lesson.id} or its case.",
            NextAction("See `hardwon case sighting list`.", page="See the sightings on its case."),
        )
    others = {seen.attempt, *(each.attempt for each in counted if each.sighting == seen.id)} - {None, attempt}
    if others:
        raise HardwonError(f"Sighting {seen.id} already counts for attempt {others.pop()}.", "Name another.")


def _check_stored(workspace: Workspace, id: str) -> None:
    layout = workspace.layout
    with open_ledger(layout) as ledger:
        if not ledger.feed.named([id]):  # A spool never raises.
            raise StoreError(
                f"{layout.shared} cannot be written.", "Check its permissions and the free space."
            )
