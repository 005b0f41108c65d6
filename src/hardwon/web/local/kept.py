"""Reads that are too slow for every page load, kept until what they were read from changes."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, TypeVar, cast

from hardwon.capture.freshness import head_mark
from hardwon.core.entry import Entry
from hardwon.core.errors import StoreError
from hardwon.evidence.cases import Listed, list_cases
from hardwon.evidence.report import Report, report
from hardwon.store import files
from hardwon.store.assessed import assessed_path
from hardwon.store.assessed_lock import is_held
from hardwon.store.entries import shelved_entries
from hardwon.store.ledger import ledger_path, open_ledger
from hardwon.store.workspace import Workspace

T = TypeVar("T")
_PATIENCE_SECONDS = 1.0
_kept: dict[tuple[str, str], tuple[object, Any]] = {}


def kept(workspace: Workspace, name: str, state: object, read: Callable[[], T]) -> T:
    """Take `state` before the read, so that a change during it shows next time."""
    slot = workspace.layout.root, name
    last = _kept.get(slot)
    if last is None or last[0] != state:
        last = _kept[slot] = state, read()
    value: T = last[1]
    return value


def lessons_state(workspace: Workspace) -> object:
    summary = workspace.index.summary
    return summary["surveyed"], summary.get("head")


def cases_state(workspace: Workspace) -> object:
    """An event's file is never changed, so the folders tell."""
    folder = os.path.join(workspace.layout.shelf, "cases")
    return date.today(), [(name, files.stamp(f"{folder}/{name}")) for name in files.names_in(folder)]


def sweep_state(workspace: Workspace) -> object:
    """What proposals and possible recurrences follow from. Whoever records a sighting also folds it in."""
    layout = workspace.layout

    def count() -> int:
        with open_ledger(layout) as ledger:
            return ledger.count(("sighting",))

    try:
        sightings: object = kept(workspace, "sighted", files.stamp(ledger_path(layout)), count)
    except StoreError as error:  # The sweep gives the warning.
        sightings = str(error)
    return lessons_state(workspace), cases_state(workspace), head_mark(layout), sightings


def kept_cases(workspace: Workspace) -> Listed:
    return kept(workspace, "cases", cases_state(workspace), lambda: list_cases(workspace))


def kept_shelved(workspace: Workspace) -> list[Entry]:
    return kept(workspace, "shelved", lessons_state(workspace), lambda: shelved_entries(workspace.index))


def kept_report(workspace: Workspace, by: Sequence[str] | None = None) -> Report:
    """Of the last assessment. It never runs one, and does not wait for a long one."""
    name = f"report {by}"
    last = _kept.get((workspace.layout.root, name))
    if is_held(workspace.layout, 0 if last else _PATIENCE_SECONDS):
        if last is None:
            raise StoreError("An assessment is running.", "Reload the page when it has ended.")
        return cast(Report, last[1])
    state = lessons_state(workspace), cases_state(workspace), files.stamp(assessed_path(workspace.layout))
    return kept(workspace, name, state, lambda: report(workspace, by=by))
