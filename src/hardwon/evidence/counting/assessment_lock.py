"""Whether the last assessment can be read now. A long pass keeps its readers out until it ends."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from hardwon.evidence.counting.assessment_store import assessed_path
from hardwon.store.layout import Layout


def is_held(layout: Layout, timeout: float) -> bool:
    address = f"{Path(assessed_path(layout)).as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=timeout)) as db:
            db.execute("SELECT 1 FROM sqlite_master")
    except sqlite3.Error as error:  # Any other fault is for the real read to name.
        return "locked" in str(error)
    return False
