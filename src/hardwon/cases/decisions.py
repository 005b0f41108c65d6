"""A person's decisions on cases: to confirm, verify and resolve. `lessons/came_back.py` has recurrences."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from hardwon.cases import timeline
from hardwon.cases.change import CaseChange, Explanation
from hardwon.cases.records import Case, Event, EventData
from hardwon.core.actor import Actor
from hardwon.core.display import visible
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.text import shorten
from hardwon.gate.person import pass_gate
from hardwon.store.journal import together
from hardwon.store.workspace import Workspace


def change_details(
    workspace: Workspace, actor: Actor, id: str, changes: Mapping[str, Any], *, seen: str | None = None
) -> CaseChange:
    """`seen` is the id of the last event about the details that the person read."""
    case = timeline.find_case(workspace, id)
    _refuse_if_newer(case.last("opened", "changed"), seen, "the details")
    return CaseChange(case, timeline.change_case(workspace, actor, case.id, changes))


def state_cause(
    workspace: Workspace, actor: Actor, id: str, text: str | None, *, confirmed: bool | None
) -> CaseChange:
    case = timeline.find_case(workspace, id)
    if confirmed:
        pass_gate(workspace.layout, actor, f"case cause {case.id} --confirm", [])
    return CaseChange(case, timeline.with_cause(workspace, actor, case, text, confirmed=confirmed))


def state_remedy(
    workspace: Workspace,
    actor: Actor,
    id: str,
    text: str | None,
    *,
    verified: bool | None,
    evidence: str | None,
) -> CaseChange:
    case = timeline.find_case(workspace, id)
    if verified:
        pass_gate(workspace.layout, actor, f"case remedy {case.id} --verify", [])
    after = timeline.with_remedy(workspace, actor, case, text, verified=verified, evidence=evidence)
    return CaseChange(case, after)


def explain(workspace: Workspace, actor: Actor, id: str, typed: Explanation) -> CaseChange:
    """Saves the part whose button was pressed, and the other if it was edited: both, or neither.

    A part that was left alone is not written, so it cannot undo what someone else saved meanwhile.
    """
    before = case = timeline.find_case(workspace, id)
    if typed.confirmed or typed.verified:
        pass_gate(workspace.layout, actor, f"case cause|remedy {case.id}", [])
    cause_is_edited = _is_edited(case, typed.seen_cause, {"text": typed.cause})
    remedy_is_edited = _is_edited(case, typed.seen_remedy, {"text": typed.remedy, "evidence": typed.evidence})
    with together(workspace.layout) as batch:
        if cause_is_edited or typed.confirmed is not None:
            if not typed.cause:
                raise HardwonError("The cause is empty.", "Say why it went wrong.")
            case = timeline.with_cause(
                workspace, actor, case, typed.cause, confirmed=typed.confirmed, batch=batch
            )
        if remedy_is_edited or typed.verified is not None:
            if not typed.remedy:
                raise HardwonError("The remedy is empty.", "Say what fixes it.")
            case = timeline.with_remedy(
                workspace,
                actor,
                case,
                typed.remedy,
                verified=typed.verified,
                evidence=typed.evidence,
                batch=batch,
            )
        if case.cause != before.cause:
            _refuse_if_newer(before.last("cause"), typed.seen_cause, "the cause")
        if case.remedy != before.remedy:
            _refuse_if_newer(before.last("remedy"), typed.seen_remedy, "the remedy")
    return CaseChange(before, case)


def _is_edited(case: Case, seen: str, typed: Mapping[Literal["text", "evidence"], str | None]) -> bool:
    shown = next((event.data for event in case.timeline if event.id == seen), EventData())
    return any(
        text is not None and visible(text) != visible(shown.get(name) or "") for name, text in typed.items()
    )


def _refuse_if_newer(last: Event | None, seen: str | None, what: str) -> None:
    if last is None or seen is None or last.id == seen:
        return
    now = f" It now says: {shorten(last.data['text'], 300)}" if "text" in last.data else ""
    raise RefusedError(
        f"Nothing was saved: {last.by} changed {what} after you opened this page.{now}",
        "Reload the page, read the change, then save again.",
    )


def resolve(
    workspace: Workspace, actor: Actor, id: str, *, reason: str | None = None, seen: str | None = None
) -> CaseChange:
    """`seen` is the id of the last event that the person read."""
    case = timeline.find_case(workspace, id)
    pass_gate(workspace.layout, actor, f"case resolve {case.id}", [])
    if case.state != "resolved":
        _refuse_if_newer(case.timeline[-1], seen, "the case")
    return CaseChange(case, timeline.resolve_case(workspace, actor, case.id, reason=reason))
