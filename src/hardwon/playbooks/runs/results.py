"""Playbooks with their runs, and what a run came to."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.evidence.arrival import catch_up
from hardwon.evidence.receipts import LISTED, receipt_of
from hardwon.lessons.skills.names import ascii_slug
from hardwon.playbooks.records import Playbook
from hardwon.playbooks.runs.storage import STATES, Run, all_runs, ask_to_cancel, find_run, read_progress
from hardwon.playbooks.storage import PLAYBOOKS, WORKFLOWS
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace
from hardwon.system import parent_watch

_POLL_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Listed:
    playbook: Playbook
    runs: list[Run]  # On this device, oldest first.
    outdated: bool  # Its workflow's file is now another version.

    @property
    def counts(self) -> dict[str, int]:
        return {state: sum(run.state == state for run in self.runs) for state in STATES}

    def to_json(self) -> dict[str, Any]:
        return self.playbook.to_json() | {
            "path": PLAYBOOKS.path_of(self.playbook.name),
            "runs": len(self.runs),
            "runs_by_state": self.counts,
            "workflow_changed": self.outdated,
        }


@dataclass(frozen=True, slots=True)
class Result:
    run: Run
    receipts: list[dict[str, Any]]  # Of its attempt and that one's subagents.

    @property
    def counts(self) -> dict[str, int]:
        return dict(Counter(receipt["kind"] for receipt in self.receipts))

    def to_json(self) -> dict[str, Any]:
        return self.run.to_json() | {"receipts": self.receipts}


def find_playbook(layout: Layout, name: str) -> Playbook:
    names = PLAYBOOKS.names(layout)
    return PLAYBOOKS.read(layout, slug if name not in names and (slug := ascii_slug(name)) in names else name)


def list_playbooks(layout: Layout) -> tuple[list[Listed], list[str]]:
    """Those that can be read, and what is wrong with the others."""
    playbooks, problems = PLAYBOOKS.read_all(layout)
    known = all_runs(layout)
    return [listed(layout, playbook, known) for playbook in playbooks], problems


def listed(layout: Layout, playbook: Playbook, known: list[Run] | None = None) -> Listed:
    try:
        outdated = WORKFLOWS.read(layout, playbook.workflow.name).version != playbook.workflow.version
    except HardwonError:
        outdated = False
    known = all_runs(layout) if known is None else known
    return Listed(playbook, [run for run in known if run.playbook == playbook.name], outdated)


def result_of(workspace: Workspace, run: Run) -> Result:
    if not run.attempt:
        return Result(run, [])
    catch_up(workspace)
    with open_ledger(workspace.layout) as ledger:
        family = [it for it in ledger.attempts().values() if run.attempt in (it["id"], it.get("parent"))]
        receipts = [
            receipt_of(event, it) for it in family for event in ledger.events(LISTED, attempt=it["id"])
        ]
    return Result(run, receipts)


def follow(layout: Layout, id: str, on_line: Callable[[str], None], *, wait: bool = True) -> Run:
    """Gives the run's progress from its start, and with `wait`, until it has ended."""
    offset = 0
    while True:
        run = find_run(layout, id)
        lines, offset = read_progress(layout, run.id, offset)
        for line in lines:
            on_line(line)
        if not (wait and run.is_active):
            return run
        time.sleep(_POLL_SECONDS)


def cancel(layout: Layout, id: str) -> Run:
    """Waits a while for the run to end, and returns it as it then stands."""
    run = find_run(layout, id)
    if not run.is_active:
        raise RefusedError(
            f"Run {run.id} has already ended: {run.state}.",
            NextAction("See `hardwon playbook runs`.", page="See Playbooks."),
        )
    ask_to_cancel(layout, run.id)
    give_up = time.monotonic() + 3 * parent_watch.GRACE_SECONDS
    while (run := find_run(layout, run.id)).is_active and time.monotonic() < give_up:
        time.sleep(_POLL_SECONDS)
    return run
