"""For lessons without a guard: when each was admitted, and which attempts were told it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from graphlib import CycleError

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.store.event_types import Kind
from hardwon.store.ledger.protocol import Ledger
from hardwon.store.workspace import Workspace

TOLD: tuple[Kind, ...] = ("delivered", "installed")


def note_advice(
    workspace: Workspace, store: AssessmentStore, ledger: Ledger, entries: Iterable[Entry]
) -> None:
    """Only for advice that a person had to say: for the rest, receipts alone would show nothing."""
    corrected = {fact.lesson for fact in (*store.rule_facts("taught"), *store.rule_facts("repeated"))}
    advice = [entry for entry in entries if entry.lesson.id in corrected and not entry.lesson.guard]
    store.put(
        "told", {entry.lesson.id: sorted(ledger.attempts_with(TOLD, entry.lesson.id)) for entry in advice}
    )
    admitted = {entry.lesson.id: _first_admission(workspace, entry) for entry in advice}
    store.put("admitted", {id: at for id, at in admitted.items() if at})


def _first_admission(workspace: Workspace, entry: Entry) -> str | None:
    if entry.status != "admitted":
        return None
    with suppress(HardwonError, CycleError):  # The index has warned of both.
        reviews, _ = workspace.shelf_of(entry.lesson).reviews(entry.lesson.id)
        return next((review.at for review in reviews if review.decision == "admit"), None)
    return None
