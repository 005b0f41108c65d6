"""Reads that are too slow for every page load, cached until what they were read from changes."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, TypeVar, cast

from hardwon.cases.timeline import Listed, list_cases
from hardwon.core.entry import Entry
from hardwon.core.errors import StoreError
from hardwon.evidence.counting.assessment_lock import is_held
from hardwon.evidence.counting.assessment_store import assessed_path
from hardwon.evidence.report import Report, report
from hardwon.store.index.entries import shelved_entries
from hardwon.store.ledger.database import ledger_mark, open_ledger
from hardwon.store.spool.events import spool_folder
from hardwon.store.workspace import Workspace
from hardwon.sync.freshness import head_mark
from hardwon.system import files

T = TypeVar("T")
_WAIT_SECONDS = 1.0
_values: dict[tuple[str, str], tuple[Any, Any]] = {}
_locks: dict[tuple[str, str], threading.Lock] = {}


def cached(workspace: Workspace, name: str, state: object, read: Callable[[], T]) -> T:
    """Take `state` before the read, so that a change during it shows next time."""
    slot = workspace.layout.root, name
    with _locks.setdefault(slot, threading.Lock()):  # Two that need one read wait for it once.
        last = _values.get(slot)
        if last is None or last[0] != state:
            last = _values[slot] = state, read()
    value: T = last[1]
    return value


def forget_cached(root: str) -> None:
    """A server has many work trees, which come and go."""
    for slot in [slot for slot in list(_locks) if slot[0] == root]:
        _locks.pop(slot, None)
        _values.pop(slot, None)


def lessons_state(workspace: Workspace) -> object:
    summary = workspace.index.summary
    return summary["surveyed"], summary["head"]


def cases_state(workspace: Workspace) -> object:
    """An event's file is never changed, so the folders tell."""
    folder = os.path.join(workspace.layout.shelf, "cases")
    return date.today(), [(name, files.stamp(f"{folder}/{name}")) for name in files.names_in(folder)]


def sighting_count(workspace: Workspace) -> int:
    """Raises if the ledger cannot be read. Whoever records a sighting also folds it in."""

    def count() -> int:
        with open_ledger(workspace.layout) as ledger:
            return ledger.count(("sighting",))

    return cached(workspace, "sighted", ledger_mark(workspace.layout), count)


def _repeat_count(workspace: Workspace) -> int:
    def count() -> int:
        with open_ledger(workspace.layout) as ledger:
            return ledger.count(("repeated",))

    # Unlike a sighting, a repeat waits in a spool until the ledger is next opened.
    state = ledger_mark(workspace.layout), files.stamp(spool_folder(workspace.layout))
    return cached(workspace, "repeated", state, count)


def sweep_state(workspace: Workspace) -> object:
    """What proposals and possible recurrences follow from."""
    try:
        sightings: object = sighting_count(workspace), _repeat_count(workspace)
    except StoreError as error:  # The sweep gives the warning.
        sightings = str(error)
    return lessons_state(workspace), cases_state(workspace), head_mark(workspace.layout), sightings


def cached_cases(workspace: Workspace) -> Listed:
    return cached(workspace, "cases", cases_state(workspace), lambda: list_cases(workspace))


def cached_shelved(workspace: Workspace) -> list[Entry]:
    return cached(workspace, "shelved", lessons_state(workspace), lambda: shelved_entries(workspace.index))


def cached_report(
    workspace: Workspace, by: Sequence[str] | None = None, *, only_counts: bool = False
) -> Report:
    """Of the last assessment. It never runs one, and does not wait for a long one.

    With `only_counts`, its titles and states may be from before a lesson or a case last changed.
    """
    sighting_count(workspace)  # Cached numbers must not hide a ledger that cannot be read.
    name, assessed = f"report {by}", files.stamp(assessed_path(workspace.layout))
    state, last = _values.get((workspace.layout.root, name), (None, None))
    if last and ((only_counts and state[0] == assessed) or is_held(workspace.layout, 0)):
        return cast(Report, last)
    if not last and is_held(workspace.layout, _WAIT_SECONDS):
        raise StoreError("An assessment is running.", "Reload the page when it has ended.")
    state = assessed, lessons_state(workspace), cases_state(workspace)
    return cached(workspace, name, state, lambda: report(workspace, by=by))
