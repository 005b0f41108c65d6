"""The columns that sync works out so that the hook has only to choose: mutes, caveats and single rules."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hardwon.core.item import Excerpts


class Section(NamedTuple):
    row: int
    id: str
    path: str
    heading: str
    body: str
    twin: str
    globs: str
    native: str
    is_always_on: bool
    muted: bool
    unmuted: str | None  # The body without its muted rules, if it has any.
    caveats: str | None
    has_excerpts: bool


def sections(db: sqlite3.Connection) -> list[Section]:
    """Those of instruction files, in their files' order. A skill's page is none."""
    rows = db.execute(
        """SELECT n, id, source_path, heading, body, twin, globs, native, everywhere AND NOT on_request,
                  muted, unmuted, caveats, excerpts NOT NULL
           FROM lessons WHERE status = 'synced' AND kind != 'skill' ORDER BY source_path, line"""
    )
    return list(map(Section._make, rows))


def set_muted(db: sqlite3.Connection, section: Section) -> None:
    values = (section.muted, section.unmuted, section.row)
    db.execute("UPDATE lessons SET muted = ?, unmuted = ? WHERE n = ?", values)


def set_caveats(db: sqlite3.Connection, section: Section) -> None:
    db.execute("UPDATE lessons SET caveats = ? WHERE n = ?", (section.caveats, section.row))


def set_excerpts(db: sqlite3.Connection, by_row: Mapping[int, Excerpts]) -> None:
    rows = ((json.dumps(excerpts), row) for row, excerpts in by_row.items())
    db.executemany("UPDATE lessons SET excerpts = ? WHERE n = ?", rows)
