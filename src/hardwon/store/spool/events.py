"""Append-only event files, one an attempt, which readers fold into the ledger. The hook imports this."""

from __future__ import annotations

import errno
import os

from hardwon.core import quick_json
from hardwon.core.text import digest
from hardwon.store.spool.parts import bytes_of, older_lines, parts_of
from hardwon.system import files, locks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hardwon.store.event_types import EventData, Kind
    from hardwon.store.layout import Layout
    from hardwon.store.spool.signatures import Append, Record

_DEVICE = "_device"  # For events that belong to no attempt.
_LOCK_TIMEOUT_SECONDS = 3.0  # On a busy machine a holder can take over a second.
_MOST_UNPACKED = 64  # Spools.
_MOST_OPENINGS = 5


def spool_folder(layout: Layout) -> str:
    return os.path.join(layout.shared, "spool")


def spool_folders(layout: Layout) -> tuple[str, str]:
    """The second is written only where the first is read-only."""
    return spool_folder(layout), os.path.join(layout.spare, "spool")


def texts_folder(layout: Layout) -> str:
    return os.path.join(layout.shared, "texts")


def is_packing_due(layout: Layout) -> bool:
    try:
        return len(os.listdir(spool_folder(layout))) > _MOST_UNPACKED
    except OSError:
        return False


class Spool:
    """Holds the attempt's lock while open. Never raises: a failure to record must change no answer."""

    def __init__(self, layout: Layout, attempt: str | None, timeout: float = _LOCK_TIMEOUT_SECONDS) -> None:
        self.attempt = attempt
        self.busy = False  # Another process had the lock, so what was read may be behind.
        self._path = self._written = os.path.join(spool_folder(layout), _file_name(attempt or _DEVICE))
        self._layout = layout
        self._timeout = timeout
        self._descriptor: int | None = None
        self._data: bytes | None = None
        self._moves_show = True

    def __enter__(self) -> Spool:
        try:
            self._open()
        except OSError:
            pass
        return self

    def __exit__(self, *_: object) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    @property
    def append(self) -> Append:
        """`append(kind, **fields)` adds an event and returns its id. `store/event_types.py` has the fields."""
        return self.append_unchecked

    def append_unchecked(self, kind: Kind, **fields: object) -> str:
        """For passing on an event whose fields mypy has checked where it was made."""
        event = {"kind": kind, "id": files.random_id(16), "at": self._now(), "attempt": self.attempt} | fields
        filled = {name: value for name, value in event.items() if value is not None and value != []}
        # The leading newline ends whatever a killed writer left half written.
        line = b"\n" + quick_json.dumps(filled, compact=True).encode() + b"\n"
        if self._data is not None:
            self._data += line
        try:
            if self._descriptor is not None:
                os.write(self._descriptor, line)
                while (
                    self._moves_show and self._was_packed()
                ):  # Perhaps before the line was in it. Readers take it once.
                    os.write(self._open(), line)
                os.utime(os.path.dirname(self._written))  # So that one stat tells a reader there is news.
        except OSError:
            pass
        return str(event["id"])

    def events(self, kind: Kind, *, since: Kind | None = None) -> list[EventData]:
        """Events of one kind, after the last one of kind `since`. Only their lines are parsed."""
        data = self._read()
        opening = b'\n{"kind":"%s"' % kind.encode()
        at = data.rfind(b'\n{"kind":"%s"' % since.encode()) if since else -1
        found = []
        while (at := data.find(opening, at + 1)) >= 0:
            try:
                found.append(quick_json.loads(data[at : data.index(b"\n", at + 1)]))
            except ValueError:
                continue
        return found

    def _open(self) -> int:
        for _ in range(_MOST_OPENINGS):
            self.__exit__()
            try:
                self._descriptor = locks.open_for_append(self._path)
            except OSError as error:
                if not _is_refusal(error):
                    raise
                self._written = self._spare()
                self._descriptor = locks.open_for_append(self._written)
            self.busy = not locks.lock(self._descriptor, self._timeout)
            if not self._was_packed():
                break
        else:
            self._moves_show = False  # This file system gives one file several numbers.
        assert self._descriptor is not None
        return self._descriptor

    def _was_packed(self) -> bool:
        """Whether the file that is open has been moved away."""
        assert self._descriptor is not None
        try:
            return not os.path.samestat(os.fstat(self._descriptor), os.stat(self._written))
        except FileNotFoundError:
            return True

    def _read(self) -> bytes:
        if self._data is None:
            self._data = bytes_of(self._path) or b""
            if older := older_lines(self._path):
                once_each = dict.fromkeys((older + self._data).split(b"\n"))
                self._data = b"\n%s\n" % b"\n".join(once_each)
            if self._written != self._path or (self._descriptor is None and not self._layout.is_writable):
                self._data += bytes_of(self._spare()) or b""
        return self._data

    def _spare(self) -> str:
        return os.path.join(spool_folders(self._layout)[1], os.path.basename(self._path))

    def _now(self) -> str:
        """An attempt's events are put in order by their times, so those never go back, though the clock may."""
        now, data = files.now(), self._data if self.attempt else None
        if not data:
            return now
        last = data[data.rfind(b'\n{"kind"') :].partition(b'"at":"')[2][: len(now)].decode("ascii", "replace")
        if last <= now:
            return now
        from datetime import datetime

        try:
            return files.time_text(datetime.fromisoformat(last).timestamp() + 0.0015)
        except ValueError:  # Its line is torn.
            return now


def _is_refusal(error: OSError) -> bool:
    return isinstance(error, PermissionError) or error.errno == errno.EROFS


def _record(layout: Layout, attempt: str | None, kind: Kind, /, **fields: object) -> str:
    """One event. Appends are atomic, so this need not wait for the lock."""
    with Spool(layout, attempt, timeout=0) as spool:
        return spool.append_unchecked(kind, **fields)


record: Record = _record


def has_spool(layout: Layout, attempt: str) -> bool:
    paths = (os.path.join(folder, _file_name(attempt)) for folder in spool_folders(layout))
    return any(os.path.exists(part) for path in paths for part in parts_of(path))


def _file_name(attempt: str) -> str:
    plain = attempt.isascii() and len(attempt) <= 120 and attempt.strip(_SAFE) == ""
    return f"{attempt if plain else digest(attempt, 32)}.jsonl"


_SAFE = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_@"


def store_text(layout: Layout, name: str, text: str) -> None:
    """Keep a text that events name by its digest, once however many of them do."""
    data = text.encode(errors="replace")
    for path in _text_paths(layout, name):
        try:
            if bytes_of(path) != data:  # Which also mends one that a power cut left empty.
                files.write_atomically(path, data, durable=False)
        except OSError as error:
            if _is_refusal(error):
                continue
        return


def stored_text(layout: Layout, name: str) -> str | None:
    if layout.parts.ledger:
        return layout.parts.ledger.stored_text(name)
    for data in map(bytes_of, _text_paths(layout, name)):
        if data is not None:
            try:
                return data.decode()
            except ValueError:
                break
    from hardwon.store.spool.text_packs import packed_text

    return packed_text(layout, name)


def _text_paths(layout: Layout, name: str) -> Iterator[str]:
    yield os.path.join(texts_folder(layout), os.path.basename(name))
    yield os.path.join(layout.spare, "texts", os.path.basename(name))
