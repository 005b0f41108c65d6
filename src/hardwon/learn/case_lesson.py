"""Drafts a lesson from what a case records. No model is called."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from hardwon.cases.records import Case, EventData
from hardwon.cases.sightings import sightings_of
from hardwon.cases.timeline import add_to_timeline, cleaned, find_case, lessons_of
from hardwon.core.actor import Actor
from hardwon.core.errors import NextAction, RefusedError
from hardwon.lessons import authoring
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace

_MOST_SIGHTINGS = 5


def draft_lesson(
    workspace: Workspace,
    actor: Actor,
    id: str,
    *,
    trigger: str | None = None,
    guard: Mapping[str, Any] | None = None,
) -> authoring.Written:
    """Proposes the case's lesson, or revises it. A revision keeps the trigger and guard unless given others."""
    case = find_case(workspace, id)
    if not (case.cause and case.remedy):
        lacks = [name for name in ("cause", "remedy") if getattr(case, name) is None]
        raise RefusedError(
            f"Case {case.id} has no {' and no '.join(lacks)} to draft a lesson from.",
            NextAction(
                f"Run {' and '.join(f'`hardwon case {name} {case.id} TEXT`' for name in lacks)}.",
                page="Write what is missing under Cause and remedy.",
            ),
        )
    earlier = [event.data.get("trigger") for event in case.timeline if event.kind == "drafted"]
    trigger = cleaned(trigger) or (earlier[-1] if earlier else None)
    when = trigger or f"changing {', '.join(case.paths) or 'this repository'}"
    fields = {
        "text": f"{case.title}\n\nWhen: {when}\nWhat went wrong: {case.cause.text}\nFix: {case.remedy.text}",
        "paths": list(case.paths),
        "case": case.id,
        "commit": case.commit,
        "source": _evidence(workspace, case),
        **({"guard": dict(guard)} if guard else {}),
    }
    current = [entry for entry in lessons_of(workspace, case) if entry.status != "expired"]
    if current:
        written = authoring.update(workspace, current[-1].lesson.id, fields)
    else:
        written = authoring.add(workspace, actor, fields | {"kind": "constraint"})
    if written.changed:
        drafted: EventData = {"lesson": written.entry.lesson.id, "trigger": trigger}
        add_to_timeline(workspace, actor, case, "drafted", drafted)
    return written


def _evidence(workspace: Workspace, case: Case) -> str:
    with open_ledger(workspace.layout) as ledger:
        sightings = sightings_of(ledger, case)[:_MOST_SIGHTINGS]
    pointers = [
        f"case {case.id}",
        case.commit and f"commit {case.commit[:10]}",
        case.remedy.evidence if case.remedy else None,
        *(f"sighting {each.id}" + (f" at {each.place}" if each.path else "") for each in sightings),
    ]
    return "; ".join(filter(None, pointers))
