"""All that asking for a report does: assess, sweep, count and export."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from hardwon.evidence.counting.assessment import assess_into
from hardwon.evidence.counting.assessment_store import open_assessed
from hardwon.evidence.export import records
from hardwon.evidence.report import Report, report_from
from hardwon.learn.sweep.run import run_sweep
from hardwon.store.workspace import Workspace


def fresh_report(
    workspace: Workspace,
    *,
    by: Sequence[str] | None = None,
    export: Callable[[Iterable[dict[str, Any]]], object] | None = None,
) -> tuple[Report, list[str]]:
    """With the sweep's warnings. `export` is handed the very records that the report counts."""
    with open_assessed(workspace.layout) as store:
        assess_into(workspace, store)
        warnings = run_sweep(workspace).warnings
        with store.reading():
            found = report_from(workspace, store, by=by)
            if export:
                export(records(found, store))
    return found, warnings
