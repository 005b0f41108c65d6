"""A person's decisions on cases: to confirm, verify and resolve, and whether a defect came back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.case import Case, Event
from hardwon.core.errors import HardwonError, NextAction
from hardwon.core.recurrence import Comparison, settled_by
from hardwon.core.sighting import Sighting
from hardwon.evidence import cases
from hardwon.evidence.recurrence import compared_with_history
from hardwon.evidence.sightings import find_sighting
from hardwon.review.decisions import decide
from hardwon.review.gate import pass_gate
from hardwon.store.ledger import open_ledger
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Compared:
    case: Case
    event: Event
    recorded: bool  # False if this pair was decided before.

    def to_json(self) -> dict[str, Any]:
        return {"case": self.case.id, "state": self.case.state, "recorded": self.recorded, **self.event.data}


def state_cause(workspace: Workspace, actor: Actor, id: str, text: str | None, *, confirmed: bool) -> Case:
    id = cases.find_case(workspace, id).id
    if confirmed:
        pass_gate(workspace.layout, actor, f"case cause {id} --confirm", [])
    return cases.record_cause(workspace, actor, id, text, confirmed=confirmed)


def state_remedy(
    workspace: Workspace, actor: Actor, id: str, text: str | None, *, verified: bool, evidence: str | None
) -> Case:
    id = cases.find_case(workspace, id).id
    if verified:
        pass_gate(workspace.layout, actor, f"case remedy {id} --verify", [])
    return cases.record_remedy(workspace, actor, id, text, verified=verified, evidence=evidence)


def resolve(workspace: Workspace, actor: Actor, id: str, *, reason: str | None = None) -> Case:
    id = cases.find_case(workspace, id).id
    pass_gate(workspace.layout, actor, f"case resolve {id}", [])
    return cases.resolve_case(workspace, actor, id, reason=reason)


def decide_recurrence(
    workspace: Workspace, actor: Actor, id: str, sighting_id: str, *, dismiss: str | None = None
) -> Compared:
    """Records what the rule says. With `dismiss`, records no-match for that reason instead."""
    case = cases.find_case(workspace, id)
    with open_ledger(workspace.layout) as ledger:
        sighting = find_sighting(ledger, sighting_id)
    if earlier := settled_by(case, sighting):
        return Compared(case, earlier, recorded=False)
    if dismiss is None:
        comparison = compared_with_history(workspace, case, sighting, cases.list_cases(workspace).cases)
    elif reason := cases.cleaned(dismiss):
        comparison = Comparison("no-match", reason)
    else:
        raise HardwonError(
            "To dismiss a sighting takes a reason.",
            NextAction(
                "Say why it is not this defect, with --reason.", page="Say why it is not this defect."
            ),
        )
    data = _record_of(case, sighting, comparison) | ({"dismissed": True} if dismiss else {})
    if earlier := next((event for event in case.comparisons if event.data == data), None):
        return Compared(case, earlier, recorded=False)
    if dismiss or comparison.decision != "no-match":
        pass_gate(workspace.layout, actor, f"case compare {case.id} {sighting.id}", [])
    # The event comes last: once it is there, asking again does nothing.
    if comparison.decision == "reopen":
        data["flagged"] = _flag_lessons(workspace, actor, case, sighting)
    elif comparison.decision == "link-new":
        data["linked"] = _open_linked(workspace, actor, case, sighting).id
    case = cases.add_to_timeline(workspace, actor, case, "compared", data)
    return Compared(case, case.timeline[-1], recorded=True)


def _record_of(case: Case, sighting: Sighting, comparison: Comparison) -> dict[str, Any]:
    """It repeats the sighting's place, because the ledger is not committed with the case."""
    return {
        "sighting": sighting.id,
        "path": sighting.path,
        "line": sighting.line,
        "hash": sighting.hash,
        "signature_version": case.signature.version if case.signature else None,
        "decision": comparison.decision,
        "reason": comparison.reason,
    }


def _flag_lessons(workspace: Workspace, actor: Actor, case: Case, sighting: Sighting) -> list[str]:
    own = (entry for entry in cases.lessons_of(workspace, case) if not entry.lesson.package)
    admitted = [entry.lesson.id for entry in own if entry.status == "admitted"]
    if admitted:
        where = f" at {sighting.place}" if sighting.path else ""
        decide(workspace, actor, "flag", admitted, reason=f"case {case.id} came back{where}")
    return admitted


def _open_linked(workspace: Workspace, actor: Actor, case: Case, sighting: Sighting) -> Case:
    return cases.open_case(
        workspace,
        actor,
        case.title,
        severity=case.severity,
        signature=case.signature,
        paths=[sighting.path] if sighting.path else [],
        attempt=sighting.attempt,
        linked_from=case.id,
    )
