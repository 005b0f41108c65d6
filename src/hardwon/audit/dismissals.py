"""Dismissed findings and baselines. Each is a file with a random name that is never rewritten, so branches merge."""

from __future__ import annotations

import json
import os
from typing import Any, Literal, TypedDict

from hardwon.core.errors import HardwonError, StoreError
from hardwon.store.layout import Layout
from hardwon.system import files

_MAX_BYTES = 4 * 1024 * 1024
_Kind = Literal["dismissed", "baselines"]  # The name of a record's folder.


class Baseline(TypedDict):
    """An audit that later ones are compared with."""

    at: str
    lessons: int
    findings: list[str]  # Ids.


def dismissals(layout: Layout) -> dict[str, str]:
    """The reason, by finding."""
    records = (_read(path) for path in _paths(layout, "dismissed"))
    return {
        str(each["finding"]): str(each["reason"])
        for each in records
        if each.get("finding") and each.get("reason")
    }


def add_dismissal(layout: Layout, finding: str, **details: Any) -> None:
    _write(layout, "dismissed", finding, {"finding": finding, "at": files.now(), **details})


def last_baseline(layout: Layout) -> Baseline | None:
    for path in reversed(_paths(layout, "baselines")):
        found = _read(path)
        if all(
            isinstance(found.get(key), type)
            for key, type in (("at", str), ("lessons", int), ("findings", list))
        ):
            return Baseline(
                at=found["at"], lessons=found["lessons"], findings=[str(each) for each in found["findings"]]
            )
    return None


def add_baseline(layout: Layout, **details: Any) -> str:
    """Returns its path from the root."""
    at = files.now()
    return _write(layout, "baselines", "".join(filter(str.isdigit, at)), {"at": at, **details})


def _paths(layout: Layout, kind: _Kind) -> list[str]:
    folder = os.path.join(layout.shelf, "audit", kind)
    return [os.path.join(folder, name) for name in files.names_in(folder) if name.endswith(".json")]


def _read(path: str) -> dict[str, Any]:
    """A damaged record counts for nothing, so its findings show again."""
    try:
        record = json.loads(files.read_text(path, _MAX_BYTES))
    except (HardwonError, OSError, ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def _write(layout: Layout, kind: _Kind, name: str, record: dict[str, Any]) -> str:
    path = os.path.join(layout.shelf, "audit", kind, f"{name}-{files.random_id(6)}.json")
    if not os.path.realpath(path).startswith(os.path.join(layout.root, "")):
        raise StoreError(f"{os.path.dirname(path)} is a link out of the repository.", "Put a folder there.")
    files.write_atomically(path, (json.dumps(record, indent=2) + "\n").encode())
    return layout.relative(path, layout.root) or path
