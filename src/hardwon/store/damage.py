"""Tells a damaged database from one that is busy or has no room, and keeps a damaged ledger."""

from __future__ import annotations

import os
import sqlite3
import struct
import zlib
from contextlib import closing, suppress
from pathlib import Path

from hardwon.core.errors import StoreError
from hardwon.system import files
from hardwon.system.locks import Locked

_ASIDE = "ledger.damaged-"
_SURROUNDINGS = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_NOMEM,
)
# What reading a damaged row can end in. Whether it was one is for `is_damaged` to say.
SYMPTOMS = (sqlite3.Error, zlib.error, struct.error, ValueError, TypeError, LookupError, AttributeError)


def is_not_the_files_fault(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _SURROUNDINGS


def cannot_write(path: str, error: BaseException) -> StoreError:
    return StoreError(
        f"A database in {os.path.dirname(path)} cannot be brought up to date: {error}.",
        "Check the free space and the permissions, then try again. Nothing is lost.",
    )


def is_damaged(path: str, json_columns: dict[str, str]) -> bool:
    """Reads the whole file. `json_columns` names, by table, one that must parse."""
    try:
        with closing(sqlite3.connect(f"{Path(path).as_uri()}?mode=ro", uri=True, timeout=20)) as db:
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
            if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                return True
            for (body,) in db.execute("SELECT body FROM bodies") if "bodies" in tables else ():
                zlib.decompress(body)  # A ledger's bundle, which has a checksum.
            return any(
                db.execute(f"SELECT 1 FROM {table} WHERE NOT ({_parses(column)})").fetchone()
                for table, column in json_columns.items()
                if table in tables
            )
    except (sqlite3.Error, zlib.error, ValueError, TypeError) as error:
        return not is_not_the_files_fault(error)


def _parses(column: str) -> str:
    """What we write is ASCII, so it has as many characters as bytes."""
    return f"json_valid({column}) AND length({column}) = length(CAST({column} AS BLOB))"


def set_aside_if_damaged(ledger: str) -> bool:
    """Under a name of its own, so that no earlier one is overwritten."""

    def damaged() -> bool:
        return is_damaged(ledger, {"events": "data", "attempts": "data"})

    if not damaged():
        return False
    day = files.now()[:10]
    aside = os.path.join(os.path.dirname(ledger), f"{_ASIDE}{day}-{files.random_id(8)}.db")
    try:
        with Locked(f"{ledger}.lock"):
            if damaged():  # Or another process was first, and this is the new one.
                with suppress(FileNotFoundError):
                    files.replace(f"{ledger}-journal", f"{aside}-journal")
                files.replace(ledger, aside)
    except OSError as error:
        raise StoreError(
            f"The ledger {ledger} is damaged and cannot be read, nor set aside: {error.strerror}.",
            "Make its folder writable, and try again.",
        ) from None
    return True


def ledgers_set_aside(folder: str) -> list[str]:
    return [name for name in files.names_in(folder) if name.startswith(_ASIDE) and name.endswith(".db")]


def ledger_warnings(folder: str) -> list[str]:
    """One for as long as a damaged ledger lies in the folder."""
    return [
        f"The ledger was damaged, and is kept as {os.path.join(folder, name)}. A new one is made from the "
        "spools, so counts lack the receipts of any spool that was deleted. Move or delete that file to end "
        "this warning."
        for name in ledgers_set_aside(folder)
    ]
