"""How the last contacts with the server went, and when the next is due."""

from __future__ import annotations

import os
import time
from typing import Any

from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten
from hardwon.store.layout import Layout
from hardwon.store.package_store import last_try
from hardwon.system import files
from hardwon.team.binding import team_folder
from hardwon.team.packages.errors import PackageError

_FIRST_RETRY_SECONDS = 300
_LONGEST_RETRY_SECONDS = 86400


def last_contact(layout: Layout) -> dict[str, Any]:
    """When a package was last `accepted`, the last `refusal` of one, and any other `failure` since."""
    return dict.fromkeys(("accepted", "refusal", "failure")) | files.read_state(_path(layout))


def note_accepted(layout: Layout) -> None:
    refusal = last_contact(layout)["refusal"]
    _note(layout, accepted=files.now(), failure=None, refusal=refusal and refusal | {"stands": False})


def note_failure(layout: Layout, error: HardwonError) -> None:
    said = {"code": error.code, "problem": shorten(error.problem, 400), "at": files.now()}
    said["next_action"] = shorten(error.next_action, 400)
    if isinstance(error, PackageError):
        _note(layout, refusal=said | {"stands": True}, failure=None)
    else:
        _note(layout, failure=said)


def schedule(layout: Layout, *, failed: bool) -> None:
    retry = next_retry(last_try(layout).get("retry")) if failed else None
    files.write_state(layout.due, {"at": time.time(), "retry": retry})


def next_retry(last: float | None) -> float:
    """Each failure in a row doubles the seconds to wait. The hook caps them at the usual period."""
    return min(2 * last, _LONGEST_RETRY_SECONDS) if last else _FIRST_RETRY_SECONDS


def forget_contact(layout: Layout) -> None:
    for path in (layout.due, _path(layout)):
        files.remove(path)


def _note(layout: Layout, **news: Any) -> None:
    files.write_state(_path(layout), last_contact(layout) | news)


def _path(layout: Layout) -> str:
    return os.path.join(team_folder(layout), "contact.json")
