"""Working notes on an attempt's duties, over all its turns. The hook imports this.

They are no receipts, and hold no command: only paths, and the duties that a command did. Times are as in `turn_log`.
"""

from __future__ import annotations

import os

from hardwon.core import quick_json
from hardwon.core.text import digest
from hardwon.store.turn_log import delete_oldest, folder_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypedDict

    from hardwon.store.layout import Layout

    class StepNote(TypedDict):
        kind: Literal["edited", "generated", "ran", "told", "commit", "push"]
        names: list[str]

    class Planned(TypedDict):
        """A call is about to run. It counts once it has returned, since a person may yet refuse it."""

        kind: Literal["planned"]
        call: str
        at: int
        steps: list[StepNote]
        stamps: dict[str, int]  # When each file that it plainly writes had last changed.
        unseen: Literal["edited", "generated"] | None  # What other changes during it are. None: not its own.

    class Returned(TypedDict):
        kind: Literal["returned"]
        call: str
        at: int
        failed: bool

    class Found(TypedDict):
        """Files that changed during a call whose text did not name them."""

        kind: Literal["found"]
        during: int  # The call's `at`.
        paths: list[str]

    class Happened(TypedDict):
        kind: Literal["happened"]
        step: StepNote

    DutyNote = Planned | Returned | Found | Happened


class DutyLog:
    """Never raises: a failure to record must change no answer."""

    def __init__(self, layout: Layout, attempt: str) -> None:
        home = layout.local if layout.is_writable else os.path.join(layout.spare, layout.worktree)
        self._folder = os.path.join(home, "duties")
        self._path = os.path.join(self._folder, digest(attempt, 16))

    @property
    def exists(self) -> bool:
        return os.path.exists(self._path)

    def now(self) -> int:
        return folder_time(self._folder)

    def add(self, note: DutyNote) -> None:
        try:
            if not self.exists:
                os.makedirs(self._folder, exist_ok=True)
                delete_oldest(self._folder)
            with open(self._path, "ab") as file:
                # The leading newline ends whatever a killed writer left half written.
                file.write(b"\n" + quick_json.dumps(note, compact=True).encode())
        except OSError:
            # With a command missing from the notes, its duty could never be done.
            self._forget()

    def read(self) -> list[DutyNote]:
        try:
            with open(self._path, "rb") as file:
                lines = file.read().split(b"\n")
        except OSError:
            return []
        notes: list[DutyNote] = []
        for line in filter(None, lines):
            try:
                notes.append(quick_json.loads(line))
            except ValueError:
                continue
        return notes

    def _forget(self) -> None:
        try:
            os.unlink(self._path)
        except OSError:
            pass
