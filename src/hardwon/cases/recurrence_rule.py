"""Whether a sighting is a case come back: a defect newly committed after the resolution.

A line is dated by `git blame`: moving or indenting it does not make it new, and copying or editing it does. A commit
is new if it descends from the one checked out at the resolution; across branches, its author date decides. A failed
test is dated by the commit that it ran on, and only if no tracked file was modified.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from hardwon.cases.records import Case, Event, Recurrence
from hardwon.cases.sighting import Sighting


@dataclass(frozen=True, slots=True)
class Introduced:
    """The commit that brought a defect in."""

    commit: str
    after_resolution: bool
    is_test_run: bool = False  # Then the commit is only the one that the test failed on.


@dataclass(frozen=True, slots=True)
class Comparison:
    decision: Recurrence
    reason: str
    undated: bool = False  # A no-match only because the history cannot tell.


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
        return Comparison("no-match", _why_undated(sighting), undated=True)
    commit = introduced.commit[:10]
    if not introduced.after_resolution:
        return Comparison("no-match", f"it dates from {commit}, before the resolution: an older sibling")
    what = "the test failed on" if introduced.is_test_run else "the same defect was committed in"
    return came_back(case, sighting, f"{what} {commit}, after the resolution")


def came_back(case: Case, sighting: Sighting, reason: str) -> Comparison:
    if case.covers(sighting.path):
        return Comparison("reopen", reason)
    return Comparison("link-new", f"{reason}, outside the case's scope")


def _why_undated(sighting: Sighting) -> str:
    if sighting.hash or sighting.source == "junit":
        return "no commit is known to hold it"
    if not sighting.path:
        return "it names no file, so the history cannot date it"
    if sighting.line:
        return f"no code was found at {sighting.place}, so the history cannot date it"
    return f"it names no line, so the history cannot date it within {sighting.path}"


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
