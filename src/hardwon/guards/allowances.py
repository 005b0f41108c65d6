"""A person's leave to write a protected or guarded path once, and what such writes left. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core.errors import HardwonError
from hardwon.core.text import digest
from hardwon.store import requests
from hardwon.system import files
from hardwon.system.locks import Locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Final

    from hardwon.store.layout import Layout
    from hardwon.store.requests import Request

# The actions of the two requests: leave to write, and news of a write that had none.
WRITE: Final = "protected-write"
UNALLOWED_CHANGE: Final = "went-around"
AS_WAIVER: Final = "a person allowed this write"  # The reason with which a `path` guard's hit is waived.
_MOST_ASKED = 50
_MOST_BYTES = 16 * 1024 * 1024
_LOCK_TIMEOUT_SECONDS = 3


def claim(layout: Layout, paths: Sequence[str], attempt: str | None, *, spend: bool) -> list[Request]:
    """Requests for the paths that lack an allowance. If none does, `spend` uses them all up."""
    with _locked(layout):
        found = {path: requests.read_request(layout, requests.request_id(WRITE, path)) for path in paths}
        granted = {path: it for path, it in found.items() if it and it["state"] == "granted"}
        lacking = [path for path in found if path not in granted]
        if spend and not lacking:
            for request in granted.values():
                requests.save_request(layout, request | {"state": "done"})
            spent = {path: {"at": files.now()} for path in paths}
            files.write_state(_record(layout), allowed_writes(layout) | spent)
        return [_ask(layout, path, found[path], attempt) for path in lacking[:_MOST_ASKED]]


def allowed_writes(layout: Layout) -> dict[str, Any]:
    """By path: `at`, and once the call is over, `left`. Stored by worktree, as a parent sees its child's writes."""
    return files.read_state(_record(layout))


def note_left(layout: Layout, paths: Sequence[str]) -> None:
    """What an allowed call left in these paths, so that a second write shows."""
    with _locked(layout):
        known = allowed_writes(layout)
        for path in known.keys() & paths:
            if not os.path.isdir(os.path.join(layout.root, path)):
                known[path].setdefault("left", fingerprint(layout, path))
        files.write_state(_record(layout), known)


def fingerprint(layout: Layout, path: str) -> str:
    file = os.path.join(layout.root, path)
    try:
        return digest(files.read_bytes(file, _MOST_BYTES).decode("latin-1"), 16)
    except (HardwonError, OSError):
        return files.stamp(file)


def _ask(layout: Layout, path: str, last: Request | None, attempt: str | None) -> Request:
    """A refusal holds for the attempt that asked. Another may ask again."""
    if last and last["state"] == "waiting":
        return last
    if last and last["state"] == "refused" and last.get("attempt") == attempt:
        return last
    id = requests.request_id(WRITE, path)
    return requests.make_request(layout, id, WRITE, subject=path, path=path, attempt=attempt)


def _locked(layout: Layout) -> Locked:
    return Locked(os.path.join(layout.shared, "allowances.lock"), _LOCK_TIMEOUT_SECONDS)


def _record(layout: Layout) -> str:
    return os.path.join(layout.local, "allowed.json")
