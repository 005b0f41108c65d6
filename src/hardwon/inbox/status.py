"""The state of a repository's memory at a glance."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from hardwon.agents.settings.entries import wired_agents
from hardwon.evidence.arrival import catch_up
from hardwon.evidence.receipts import activity
from hardwon.inbox.items import inbox
from hardwon.inbox.rule_counts import count_rules
from hardwon.learn.sweep.run import survey
from hardwon.store.index.entries import counts_by_status
from hardwon.store.ledger.database import ledger_warnings, open_ledger
from hardwon.store.workspace import Workspace


def overview(workspace: Workspace) -> dict[str, Any]:
    index = workspace.index
    catch_up(workspace)
    with open_ledger(workspace.layout) as ledger:
        seen = activity(ledger)
    swept = survey(workspace)
    merges = swept.plan.merges  # What the sweep is about to propose counts as if it had.
    return {
        "lessons": counts_by_status(index),
        "files": index.summary["files"],
        "skipped": [{"path": path, "reason": why} for path, why in index.meta("skipped").items()],
        "truncated": index.summary["truncated"] or False,
        "warnings": index.meta("problems") + ledger_warnings(workspace.layout),
        "guards": len(index.guard_rows()),
        "rules": asdict(count_rules(workspace)),
        "waiting": sum(item.id not in merges for item in inbox(workspace, swept)) + swept.plan.due,
        "held_back": swept.plan.more,
        "agents": wired_agents(workspace.layout),
        **seen,
    }
