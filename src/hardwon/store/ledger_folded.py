"""The ledger as it was last folded. To look for news takes a stat of every attempt's spool."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from hardwon.core.errors import StoreError
from hardwon.store.layout import Layout
from hardwon.store.ledger import Ledger, connect, ledger_path, open_ledger


@contextmanager
def open_folded(layout: Layout) -> Iterator[Ledger]:
    """For a ledger that `open_ledger` has accepted. Where a fold cannot be kept, it is done again."""
    path = ledger_path(layout)
    if not (os.access(path, os.W_OK) and os.access(layout.shared, os.W_OK)):
        with open_ledger(layout) as ledger:
            yield ledger
        return
    try:
        with closing(connect(path)) as db:
            yield Ledger(db)
    except sqlite3.DatabaseError as error:
        raise StoreError(f"The ledger {path} cannot be read: {error}.", "Run `hardwon report`.") from None
