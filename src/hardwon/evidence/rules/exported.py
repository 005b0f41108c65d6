"""The records behind the rules' rows, and how to count them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hardwon.evidence.cells import FEWEST
from hardwon.evidence.rules.difference import Z
from hardwon.evidence.rules.records import RuleEvidence, RuleRow

RULE = (
    "Each row record is one rule, and its other records have the same lesson. A subagent counts as its parent. "
    "A rule with a mode has a guard. Its conduct is guarded if it was seen in receipts or is at or after "
    "admitted_at; else written, if it is at or after written_at; else before. After is written and guarded "
    "together. Broken: mended, shipped and broken. Applied: those and kept. Unknown is in neither. Attempts: "
    "the conduct and looked-at records. over_time: applied and broken by the UTC day of at. A correction is "
    "before if it is earlier than written_at, or without that admitted_at; with neither, unless the status is "
    "synced. A rule with no mode is advice: its corrections are its breaks, before and written, and its told "
    "records are its attempts and what applied since. A guard's periods are compared at the admission (written, "
    "or without written_at before, against guarded), then at the writing (before against after), where each "
    f"side applied in at least {FEWEST}. The interval is Newcombe's hybrid score interval for the later share "
    f"of breaks minus the earlier, with z = {Z}, and it and its Wilson limits are rounded to four places. Only "
    "the first that excludes 0 can be claimed as a change. worker_changes: the agent and model with the most "
    "conduct, the first by name in a tie, where they differ between the same periods. "
    "shipped_when_warned: the guarded conduct that shipped and is earlier than warned_until. "
    "shipped_unhooked: the guarded conduct that shipped and was seen in a transcript."
)
# Those that no other record has.
FIELDS = ("row_rule", "status", "mode", "written_at", "admitted_at", "warned_until", "seen_in")


def records_of(row: RuleRow, evidence: RuleEvidence) -> Iterator[dict[str, Any]]:
    def record(kind: str, **fields: object) -> dict[str, Any]:
        return {"record": kind, "lesson": row.lesson, **fields}

    moments = {"written_at": row.written_at, "admitted_at": row.admitted_at, "warned_until": row.warned_until}
    yield record("row", status=row.status, mode=row.mode, **moments)
    for conduct in sorted(evidence.conducts, key=lambda each: each.attempt):
        yield record("conduct", **conduct._asdict())
    for attempt in sorted(evidence.looked_at - {each.attempt for each in evidence.conducts}):
        yield record("looked-at", attempt=attempt)
    for attempt, at in sorted(evidence.corrections.items()):
        yield record("correction", attempt=attempt, at=at)
    for attempt in sorted(evidence.told):
        yield record("told", attempt=attempt)
