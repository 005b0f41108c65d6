"""What reached whom."""

from __future__ import annotations

from typing import Any

from hardwon.store.ledger import Ledger, Recorded

KINDS = ("installed", "delivered", "exposed", "retrieved", "acknowledged", "used", "guard-ran")
# A failure of the hook is no receipt, but it explains why one is missing.
LISTED = (*KINDS, "hook-error")


def list_receipts(
    ledger: Ledger,
    *,
    kinds: tuple[str, ...] = (),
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
    first_fired: dict[str, Any] = next(iter(event.data.get("fired", ())), {})
    return {
        "id": event.id,
        "at": event.at,
        "kind": event.kind,
        "lesson": event.lesson or first_fired.get("lesson"),
        "version": event.version or first_fired.get("version"),
        "attempt": event.attempt,
        **{name: attempt.get(name) for name in ("parent", "agent", "agent_version", "model")},
        **{name: value for name, value in event.data.items() if name != "twin"},
    }


def activity(ledger: Ledger) -> dict[str, Any]:
    attempts = ledger.attempts()
    last = ledger.events(("attempt", "delivered", "guard-ran", "write", "stop"), newest=200)
    by_hook = next((event for event in last if event.attempt in attempts), None)
    error = next(iter(ledger.events(("hook-error",), newest=1)), None)
    return {
        "attempts": len(attempts),
        "receipts": {kind: ledger.count((kind,)) for kind in KINDS},
        "tokens_injected": ledger.total("manifest", "tokens"),
        "last_hook": by_hook and {"at": by_hook.at, "agent": attempts[by_hook.attempt or ""].get("agent")},
        "hook_errors": ledger.count(("hook-error",)),
        "last_hook_error": error and {"at": error.at, **error.data},
    }
