"""What reached whom."""

from __future__ import annotations

from typing import Any

from hardwon.core.text import well_formed
from hardwon.lessons.catalogue import find_lesson
from hardwon.store.event_types import Kind
from hardwon.store.ledger.database import Ledger, Recorded, open_ledger
from hardwon.store.workspace import Workspace

KINDS: tuple[Kind, ...] = (
    "installed",
    "delivered",
    "exposed",
    "retrieved",
    "acknowledged",
    "used",
    "guard-ran",
)
# A failure of the hook is no receipt, but it explains why one is missing. The last two are a person's word.
LISTED: tuple[Kind, ...] = (*KINDS, "hook-error", "outcome", "hit-judged")
_GIVEN: tuple[Kind, ...] = ("delivered", "exposed", "retrieved")


def lesson_id(workspace: Workspace, given: str) -> str:
    """A lesson that was forgotten still has receipts, under its whole id."""
    with open_ledger(workspace.layout) as ledger:
        known = ledger.count(KINDS[:-1], lesson=well_formed(given))
    return given if known else find_lesson(workspace, given).lesson.id


def list_receipts(
    ledger: Ledger,
    *,
    kinds: tuple[Kind, ...] = (),
    attempt: str | None = None,
    lesson: str | None = None,
    limit: int,
) -> tuple[list[dict[str, Any]], int]:
    """The newest, and how many there are. One sync installs hundreds, so those get only the room left."""
    attempt = attempt and ledger.attempt(attempt)["id"]
    attempts = ledger.attempts()
    kinds = kinds or LISTED
    events: list[Recorded] = []
    for group in ([it for it in kinds if it != "installed"], [it for it in kinds if it == "installed"]):
        if group:
            events += ledger.events(group, attempt=attempt, lesson=lesson, newest=limit - len(events))
    events.sort(key=lambda event: (event.at, event.seq), reverse=True)
    receipts = [receipt_of(event, attempts.get(event.attempt or "", {})) for event in events]
    return receipts, ledger.count(kinds, attempt=attempt, lesson=lesson)


def receipt_of(event: Recorded, attempt: dict[str, Any]) -> dict[str, Any]:
    lesson, version = event.lesson, event.version
    if fired := event.data.get("fired"):
        lesson, version = lesson or fired[0]["lesson"], version or fired[0]["version"]
    return {
        "id": event.id,
        "at": event.at,
        "kind": event.kind,
        "lesson": lesson,
        "version": version,
        "attempt": event.attempt,
        **{name: attempt.get(name) for name in ("parent", "agent", "agent_version", "model")},
        **{name: value for name, value in event.data.items() if name != "twin"},
    }


def trace(ledger: Ledger, lesson: str, version: str | None = None) -> dict[str, Any]:
    """The attempts that were given a version, or any that starts so, and the files that they changed after."""
    first: dict[tuple[str, str | None], Recorded] = {}
    unattributed = 0
    for event in ledger.events(_GIVEN, lesson=lesson):
        if (event.version or "").startswith(version or ""):
            unattributed += not event.attempt
            if event.attempt:
                first.setdefault((event.attempt, event.version), event)
    attempts, rows = ledger.attempts(), []
    for (attempt, _), given in first.items():
        changes = [it for it in ledger.events(("landed", "found"), attempt=attempt) if it.at >= given.at]
        edited = {path for each in changes for path in each.data.get("paths", ())}
        found = {each.data["path"] for each in changes if each.kind == "found"}
        # A stop finds all that changed during the turn, which may be another's work.
        files = {"files": sorted(edited | found), "found_at_stop": sorted(found - edited)}
        rows.append(receipt_of(given, attempts.get(attempt, {})) | files)
    return {"lesson": lesson, "attempts": rows, "unattributed": unattributed}


def activity(ledger: Ledger) -> dict[str, Any]:
    attempts = ledger.attempts()
    last = ledger.events(("attempt", "delivered", "guard-ran", "write", "stop"), newest=200)
    by_hook = next((event for event in last if event.attempt in attempts), None)
    error = next(iter(ledger.events(("hook-error",), newest=1)), None)
    return {
        "attempts": len(attempts),
        "receipts": {kind: ledger.count((kind,)) for kind in KINDS},
        "tokens_injected": ledger.tokens_injected(),
        "last_hook": by_hook and {"at": by_hook.at, "agent": attempts[by_hook.attempt or ""].get("agent")},
        "hook_errors": ledger.count(("hook-error",)),
        "last_hook_error": error and {"at": error.at, **error.data},
    }
