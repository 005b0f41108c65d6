"""Append-only event files, one an attempt, which readers fold into the ledger. The hook imports this."""

from __future__ import annotations

import json
import os

from hardwon.core.text import digest
from hardwon.store import files, locks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hardwon.store.layout import Layout

_DEVICE = "_device"  # For events that belong to no attempt.
_LOCK_PATIENCE = 1.0


def spool_folder(layout: Layout) -> str:
    return os.path.join(layout.shared, "spool")


class Spool:
    """Holds the attempt's lock while open. Never raises: a failure to record must change no answer."""

    def __init__(self, layout: Layout, attempt: str | None, patience: float = _LOCK_PATIENCE) -> None:
        self.attempt = attempt
        self.busy = False  # Another process kept the lock, so what was read may be behind.
        self._path = os.path.join(spool_folder(layout), _file_name(attempt or _DEVICE))
        self._patience = patience
        self._descriptor: int | None = None
        self._data: bytes | None = None

    def __enter__(self) -> Spool:
        try:
            self._descriptor = locks.open_for_append(self._path)
            self.busy = not locks.lock(self._descriptor, self._patience)
        except OSError:
            pass
        return self

    def __exit__(self, *_: object) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def append(self, kind: str, **fields: Any) -> str:
        """Returns the event's id."""
        event = {"kind": kind, "id": files.random_id(16), "at": files.now(), "attempt": self.attempt} | fields
        kept = {name: value for name, value in event.items() if value is not None and value != []}
        # The leading newline ends whatever a killed writer left half written.
        line = b"\n" + json.dumps(kept, separators=(",", ":")).encode() + b"\n"
        if self._data is not None:
            self._data += line
        try:
            if self._descriptor is not None:
                os.write(self._descriptor, line)
                os.utime(os.path.dirname(self._path))  # So that one stat tells a reader there is news.
        except OSError:
            pass
        return str(event["id"])

    def events(self, kind: str, *, since: str | None = None) -> list[dict[str, Any]]:
        """Events of one kind, after the last one of kind `since`. Only their lines are parsed."""
        data = self._read()
        opening = b'\n{"kind":"%s"' % kind.encode()
        at = data.rfind(b'\n{"kind":"%s"' % since.encode()) if since else -1
        found = []
        while (at := data.find(opening, at + 1)) >= 0:
            try:
                found.append(json.loads(data[at : data.index(b"\n", at + 1)]))
            except ValueError:
                continue
        return found

    def _read(self) -> bytes:
        if self._data is None:
            try:
                with open(self._path, "rb") as file:
                    self._data = file.read()
            except OSError:
                self._data = b""
        return self._data


def record(layout: Layout, attempt: str | None, kind: str, **fields: Any) -> str:
    """One event. Appends are atomic, so this need not wait for the lock."""
    with Spool(layout, attempt, patience=0) as spool:
        return spool.append(kind, **fields)


def has_spool(layout: Layout, attempt: str) -> bool:
    return os.path.exists(os.path.join(spool_folder(layout), _file_name(attempt)))


def _file_name(attempt: str) -> str:
    plain = attempt.isascii() and len(attempt) <= 120 and attempt.strip(_SAFE) == ""
    return f"{attempt if plain else digest(attempt, 32)}.jsonl"


_SAFE = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_@"


def keep_text(layout: Layout, name: str, text: str) -> None:
    """Keep a text that events name by its digest, once however many of them do."""
    path = os.path.join(layout.shared, "texts", name)
    try:
        if not os.path.exists(path):
            files.write_atomically(path, text.encode(errors="replace"), durable=False)
    except OSError:
        pass


def kept_text(layout: Layout, name: str) -> str | None:
    if layout.pool:
        return layout.pool.kept_text(name)
    try:
        with open(os.path.join(layout.shared, "texts", os.path.basename(name)), "rb") as file:
            return file.read().decode()
    except (OSError, ValueError):
        return None
