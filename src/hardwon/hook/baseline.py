"""What the work tree held when a turn began, so that its stop can tell what the turn changed."""

from __future__ import annotations

import json
import os

from hardwon.core.changes import line_hashes
from hardwon.core.errors import HardwonError
from hardwon.core.text import digest, source_text
from hardwon.git.status import reflog_size
from hardwon.store import files
from hardwon.store.spool import keep_text, kept_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hardwon.git.status import Status
    from hardwon.store.layout import Layout
    from hardwon.store.spool import Spool

_MOST_BYTES = 1024 * 1024  # Of all dirty files together. Past it only their stamps are kept.


def take_baseline(layout: Layout, spool: Spool, status: Callable[[], Status], without_records: bool) -> None:
    """HEAD, and for each dirty file its stamp and the hashes of its lines."""
    try:
        head, dirty = status()
    except HardwonError:
        return
    room, kept = _MOST_BYTES, {}
    for path in dirty:
        file = os.path.join(layout.root, path)
        stamp, lines = files.stamp(file), None
        try:
            data = files.read_bytes(file, room // 2)
            room -= len(data)
            lines = line_hashes(source_text(data) or "")
        except (HardwonError, OSError):
            lines = None if stamp else ""
        kept[path] = [stamp, lines]
    text = json.dumps(kept)
    if kept:
        keep_text(layout, digest(text), text)
    spool.append(
        "baseline",
        head=head,
        reflog=reflog_size(layout.git_dir),
        dirty=digest(text) if kept else None,
        without_records=without_records or None,
    )


def dirty_at(layout: Layout, baseline: dict[str, Any]) -> dict[str, Any] | None:
    """Stamp and line hashes by path, or None if the record is lost."""
    if "dirty" not in baseline:
        return {}
    text = kept_text(layout, baseline["dirty"])
    return json.loads(text) if text and digest(text) == baseline["dirty"] else None
