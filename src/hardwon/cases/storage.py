"""The folder of cases: one immutable file an event, so that branches merge cleanly."""

from __future__ import annotations

import json
import os
from datetime import date, datetime
from typing import Any

from hardwon.cases.records import SEVERITIES, Case, Event, case_from
from hardwon.core import globs
from hardwon.core.errors import HardwonError, StoreError
from hardwon.store.config import NewerFormatError
from hardwon.store.journal import Batch
from hardwon.store.layout import FOLDER, Layout
from hardwon.system import files

CASE_FORMAT = 1
_MAX_BYTES = 1024 * 1024
_REQUIRED: dict[str, dict[str, type]] = {
    "opened": {"title": str},
    "cause": {"text": str, "confirmed": bool},
    "remedy": {"text": str, "verified": bool},
    "drafted": {"lesson": str},
    "compared": {"sighting": str, "decision": str, "reason": str},
}
_WORDS = ("title", "repository", "due", "commit", "attempt", "linked_from", "evidence", "head", "reason")


def case_ids(layout: Layout) -> list[str]:
    folder = os.path.join(layout.shelf, "cases")
    return [name for name in files.names_in(folder) if _event_names(layout, name)]


def read_case(layout: Layout, id: str) -> tuple[Case | None, list[HardwonError]]:
    """The case as its readable events tell it, and what is wrong with the others."""
    events: list[Event] = []
    problems: list[HardwonError] = []
    for name in _event_names(layout, id):
        shown = f"{FOLDER}/cases/{id}/{name}"
        try:
            stored = json.loads(files.read_text(_inside(layout, id, name), _MAX_BYTES))
            if stored["format"] > CASE_FORMAT:
                raise NewerFormatError(shown)
            events.append(event_from(name.removesuffix(".json"), stored))
        except NewerFormatError as error:
            problems.append(error)
        except (HardwonError, OSError, ValueError, LookupError, TypeError, RecursionError):
            problems.append(StoreError(f"{shown} is damaged, so it does not count.", "Restore it with git."))
    return case_from(id, events) if events else None, problems


def add_event(layout: Layout, case: str, event: Event, batch: Batch | None = None) -> None:
    """With a batch, it is written when the batch is."""
    stored = {"format": CASE_FORMAT, "step": event.step, "kind": event.kind, "by": event.by, "at": event.at}
    text = json.dumps(stored | {"data": event.data}, indent=2, ensure_ascii=False) + "\n"
    path = _inside(layout, case, f"{event.id}.json")
    if batch is None:
        files.write_atomically(path, text.encode())
    else:
        batch.wanted[path] = text.encode()


def _event_names(layout: Layout, id: str) -> list[str]:
    names = files.names_in(os.path.join(layout.shelf, "cases", id))
    return [name for name in names if name.endswith(".json")]


def event_from(id: str, stored: dict[str, Any]) -> Event:
    _expect(stored, {"step": int, "kind": str, "by": str, "at": str, "data": dict})
    data = stored["data"]
    _expect(data, _REQUIRED.get(stored["kind"], {}))
    _expect(data, {name: str for name in _WORDS if data.get(name) is not None})
    if "signature" in data:
        _expect(data["signature"], {"type": str, "target": str, "version": int})
    if data.get("severity", SEVERITIES[0]) not in SEVERITIES or data.get("title", "") is None:
        raise ValueError("not a severity or title")
    if not isinstance(paths := data.get("paths", []), list) or not all(isinstance(it, str) for it in paths):
        raise TypeError("not a list of paths")
    globs.expand(paths)
    if data.get("due"):
        date.fromisoformat(data["due"])
    datetime.fromisoformat(stored["at"])
    return Event(id, stored["step"], stored["kind"], stored["by"], stored["at"], data)


def _expect(data: dict[str, Any], types: dict[str, type]) -> None:
    for name, expected in types.items():
        if not isinstance(data[name], expected):
            raise TypeError(name)


def _inside(layout: Layout, *parts: str) -> str:
    """A clone can hold a link to anywhere, and we neither read nor write through one."""
    path = os.path.join(layout.shelf, "cases", *parts)
    if not os.path.realpath(path).startswith(os.path.join(layout.root, "")):
        raise StoreError(f"{path} is a link out of the repository.", "Put the file itself there.")
    return path
