"""Whether a sighting is a case come back: a defect newly committed after the resolution."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from hardwon.core.case import Case, Event
from hardwon.core.sighting import Sighting


@dataclass(frozen=True, slots=True)
class Introduced:
    """The commit that brought a defect in."""

    commit: str
    after_resolution: bool


@dataclass(frozen=True, slots=True)
class Comparison:
    decision: str  # reopen, link-new or no-match
    reason: str


def ruled_out(case: Case, sighting: Sighting, others: Iterable[Case]) -> str | None:
    """Why it is no recurrence, as far as can be told without the history."""
    inside = case.covers(sighting.path)
    if not (sighting.has_signature_of(case) or (sighting.case == case.id and not sighting.signature)):
        if case.signature is None:
            return "the case has no signature, and the sighting is not linked to it"
        own = f"{case.signature} (version {case.signature.version})"
        return f"its signature is {sighting.signature or 'unknown'}, and the case's is {own}"
    if sighting.checkpoint:
        return f"a guard caught it at the {sighting.checkpoint} checkpoint, and a catch is no recurrence"
    if not case.resolutions or (inside and case.state != "resolved"):
        return "the case is not resolved, so nothing has come back"
    if not inside:
        for other in others:
            if other.id != case.id and sighting.belongs_to(other):
                return f"it is outside this case's scope, and case {other.id} covers it"
    return None


def compare(
    case: Case, sighting: Sighting, introduced: Introduced | None, others: Iterable[Case] = ()
) -> Comparison:
    if reason := ruled_out(case, sighting, others):
        return Comparison("no-match", reason)
    if introduced is None:
        return Comparison("no-match", "no commit is known to hold it")
    commit = introduced.commit[:10]
    if not introduced.after_resolution:
        return Comparison("no-match", f"it dates from {commit}, before the resolution: an older sibling")
    new = f"the same defect was committed in {commit}, after the resolution"
    if case.covers(sighting.path):
        return Comparison("reopen", new)
    return Comparison("link-new", f"{new}, outside the case's scope")


def settled_by(case: Case, sighting: Sighting) -> Event | None:
    """The decision that closed this pair. The rule's own no-match does not: the line may be committed later."""
    for event in case.comparisons:
        data = event.data
        same_line = sighting.hash and (data.get("path"), data.get("hash")) == (sighting.path, sighting.hash)
        dismissed = data.get("dismissed")
        if data["sighting"] == sighting.id and (dismissed or data["decision"] != "no-match"):
            return event
        if same_line and dismissed:  # A report names the line anew each time it moves.
            return event
    return None
