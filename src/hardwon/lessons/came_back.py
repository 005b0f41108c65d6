"""Decides whether a defect came back. If it did, its case reopens and its lessons are flagged for revision."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hardwon.cases import timeline
from hardwon.cases.records import Case, Event, EventData
from hardwon.cases.recurrence import compared_with_history
from hardwon.cases.recurrence_rule import Comparison, came_back, settled_by
from hardwon.cases.sighting import Sighting
from hardwon.cases.sightings import find_sighting
from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.gate.person import pass_gate
from hardwon.lessons import decisions
from hardwon.store.journal import Batch, together
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Compared:
    case: Case
    event: Event
    recorded: bool  # False if this pair was decided before.

    @property
    def notice(self) -> str:
        said = f"{self.event.verdict}: {self.event.because}"
        return said if self.recorded else f"Nothing changed: this was decided before. {said}"

    def to_json(self) -> dict[str, Any]:
        return {"case": self.case.id, "state": self.case.state, "recorded": self.recorded, **self.event.data}


def decide_recurrence(
    workspace: Workspace,
    actor: Actor,
    id: str,
    sighting_id: str,
    *,
    dismiss: str | None = None,
    vouch: str | None = None,
) -> Compared:
    """Records what the rule says, with all that follows from it or none of it.

    With `dismiss`, records no-match for that reason instead. With `vouch`, a sighting that the history cannot
    date came back, for that reason.
    """
    case = timeline.find_case(workspace, id)
    with open_ledger(workspace.layout) as ledger:
        sighting = find_sighting(ledger, sighting_id)
    if earlier := settled_by(case, sighting):
        return Compared(case, earlier, recorded=False)
    if dismiss is None:
        comparison = compared_with_history(workspace, case, sighting, timeline.list_cases(workspace).cases)
    else:
        comparison = Comparison(
            "no-match", _reason(dismiss, "To dismiss a sighting", "it is not this defect")
        )
    if vouch is not None and comparison.decision == "no-match":
        if not comparison.undated:
            raise RefusedError(f"It did not come back: {comparison.reason}.", "Open a new case for it.")
        reason = _reason(vouch, "To say that it came back", "it is new").rstrip(".")
        comparison = came_back(case, sighting, f"on {actor.name}'s word: {reason}")
    data = _record_of(case, sighting, comparison)
    if dismiss:
        data["dismissed"] = True
    if earlier := next((event for event in case.comparisons if event.data == data), None):
        return Compared(case, earlier, recorded=False)
    if dismiss or comparison.decision != "no-match":
        pass_gate(workspace.layout, actor, f"case compare {case.id} {sighting.id}", [])
    flags = _flags(workspace, actor, case, sighting) if comparison.decision == "reopen" else None
    with together(workspace.layout) as batch:
        if flags:
            decisions.stage(workspace, flags, batch)
            data["flagged"] = [entry.lesson.id for entry in flags.entries]
        if comparison.decision == "link-new":
            data["linked"] = _open_linked(workspace, actor, case, sighting, batch).id
        case = timeline.add_to_timeline(workspace, actor, case, "compared", data, batch)
    if flags:
        decisions.conclude(workspace, flags)
    return Compared(case, case.timeline[-1], recorded=True)


def _reason(given: str, action: str, claim: str) -> str:
    if reason := timeline.cleaned(given):
        return reason
    raise HardwonError(
        f"{action} takes a reason.", NextAction(f"Say why {claim}, with --reason.", page=f"Say why {claim}.")
    )


def _record_of(case: Case, sighting: Sighting, comparison: Comparison) -> EventData:
    """It repeats the sighting's place, because the ledger is not committed with the case."""
    record: EventData = {
        "sighting": sighting.id,
        "path": sighting.path,
        "line": sighting.line,
        "hash": sighting.hash,
        "signature_version": case.signature.version if case.signature else None,
        "decision": comparison.decision,
        "reason": comparison.reason,
    }
    if comparison.undated:
        record["undated"] = True
    return record


def _flags(workspace: Workspace, actor: Actor, case: Case, sighting: Sighting) -> decisions.Prepared:
    own = (entry for entry in timeline.lessons_of(workspace, case) if not entry.lesson.package)
    admitted = [entry.lesson.id for entry in own if entry.status == "admitted"]
    where = f" at {sighting.place}" if sighting.path else ""
    return decisions.prepare(workspace, actor, "flag", admitted, reason=f"case {case.id} came back{where}")


def _open_linked(workspace: Workspace, actor: Actor, case: Case, sighting: Sighting, batch: Batch) -> Case:
    return timeline.open_case(
        workspace,
        actor,
        case.title,
        severity=case.severity,
        signature=case.signature,
        paths=[sighting.path] if sighting.path else [],
        attempt=sighting.attempt,
        linked_from=case.id,
        batch=batch,
    )
