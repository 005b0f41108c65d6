"""What an attempt's calls could have written during its turn. The hook imports this.

An edit says what it writes. Of a shell call only the time is known, so it answers for the files that
changed while it ran. What changed at any other time is a person's work, or another agent's.
"""

from __future__ import annotations

import os

from hardwon.core.changes import line_hash, split_hashes
from hardwon.core.paths import folders_above
from hardwon.hook.turn.outline import is_outlined, outline
from hardwon.store.turn_log import change_time
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.store.spool.events import Spool
    from hardwon.store.turn_log import Begun, Called, GitSeen, Looked, Note, Stopped, TurnLog, Wrote
    from hardwon.system.git.status import Status

_NEVER = 2**63


class Call:
    def __init__(self, note: Called) -> None:
        self.id = note["call"]
        self.start = note["at"]
        self.end = _NEVER
        self.named = set(note["named"])
        self.git = note["git"]
        self.lasting = note["lasting"]
        # A person refused or stopped it, nobody knows when, and may have gone on to edit files.
        self.abandoned = False

    @property
    def is_running(self) -> bool:
        return self.end == _NEVER

    def names(self, path: str) -> bool:
        return is_outlined(self.named, path)

    def could_write(self, path: str, moment: int) -> bool:
        return self.start <= moment <= self.end and (not self.abandoned or self.names(path))


class Turn:
    def __init__(self, root: str, notes: Sequence[Note]) -> None:
        self.root = root
        self.calls: list[Call] = []
        self.writes: dict[str, list[Wrote]] = {}
        self.looks: list[Looked] = []
        self.git: list[GitSeen] = []
        self.uncommitted: dict[str, dict[str, list[str]]] = {}  # Others' matches, by path and lesson.
        self.removed: dict[str, dict[str, list[str]]] = {}  # Those that its edits took out, likewise.
        self.shelved: dict[str, list[str]] = {}  # Others' matches that git took out, by path.
        self.arrived: dict[str, list[str]] = {}  # The matches that git left in a file, by path.
        self.last_stop: Stopped | None = None
        self.unjudged = False  # It has done something that no stop has looked at.
        self.look_is_due = True  # A person has had the tree to themselves since the last look.
        self.last_moment = 0
        self._changed_at: dict[str, int] = {}
        self._missing: set[str] = set()
        self._renamed_at: dict[str, int] = {"": 0}
        for note in notes:
            self.take_in(note)

    def take_in(self, note: Note) -> None:
        if note["kind"] == "begun":
            self.begun = note
            self.last_moment = note["at"]
        elif note["kind"] == "prompted":
            self.look_is_due = True
            self.last_moment = note["at"]
            for call in self.calls:
                if call.is_running and not call.lasting:
                    call.end, call.abandoned = note["at"], True
        elif note["kind"] == "called":
            self.calls.append(Call(note))
            self.unjudged = True
        elif note["kind"] == "returned":
            self.last_moment = note["at"]
            if (awaited := self.awaited(note["call"])) and not awaited.lasting:
                awaited.end, awaited.abandoned = note["at"], False
        elif note["kind"] == "wrote":
            self.writes.setdefault(note["path"], []).append(note)
            self.unjudged = True
        elif note["kind"] == "removed":
            for lesson, matches in note["matches"].items():
                self.removed.setdefault(note["path"], {}).setdefault(lesson, []).extend(matches)
        elif note["kind"] == "shelved":
            self.shelved[note["path"]] = note["matches"]
        elif note["kind"] == "arrived":
            earlier = self.arrived.setdefault(note["path"], [])
            earlier += [each for each in note["matches"] if each not in earlier]
        elif note["kind"] == "looked":
            self.looks.append(note)
            self.look_is_due = False
            for path, by_lesson in note["matches"].items():
                for lesson, matches in by_lesson.items():
                    self.uncommitted.setdefault(path, {}).setdefault(lesson, []).extend(matches)
        elif note["kind"] == "git":
            self.git.append(note)
        elif note["kind"] == "stopped":
            self.last_stop = note
            self.last_moment = note["at"]
            self.unjudged = bool(note["carried"])
            for call in self.calls:
                if not call.lasting:  # Some clients say nothing when a call has failed.
                    call.end = min(call.end, note["at"])

    def awaited(self, id: str) -> Call | None:
        waiting = (call for call in reversed(self.calls) if call.is_running or call.abandoned)
        return next((call for call in waiting if call.id == id), None)

    @property
    def made(self) -> list[str]:
        return [commit for seen in self.git for commit in seen["made"]]

    @property
    def used_git(self) -> bool:
        return any(call.git != "no" for call in self.calls) or len(self.git) > 1

    @property
    def foreign_tips(self) -> list[str]:
        tips = [self.begun["head"], *(commit for seen in self.git for commit in seen["held"])]
        return [tip for tip in tips if tip]

    def changed_at(self, path: str) -> int:
        """When the file last changed, was moved along with its folder, or at the latest went missing."""
        if path not in self._changed_at:
            folder = path.rpartition("/")[0]
            try:
                moment = max(change_time(os.lstat(f"{self.root}/{path}")), self._folder_moved_at(folder))
            except (OSError, ValueError):
                self._missing.add(path)
                moment = self.changed_at(folder) if path else 0
            self._changed_at[path] = moment
        return self._changed_at[path]

    def _folder_moved_at(self, folder: str) -> int:
        if folder not in self._renamed_at:
            try:
                found = os.lstat(f"{self.root}/{folder}")
                # A file that comes or goes sets both times. A move of the folder sets only one.
                moved = found.st_ctime_ns if found.st_ctime_ns > found.st_mtime_ns else 0
            except OSError:
                moved = 0
            self._renamed_at[folder] = max(moved, self._folder_moved_at(folders_above(folder)[0]))
        return self._renamed_at[folder]

    def calls_that_changed(self, path: str) -> list[Call]:
        """Those that ran at the file's last change, or at its last before an edit."""
        if not self.calls:
            return []
        moments = [self.changed_at(path), *(write["was"] for write in self.writes.get(path, ()))]
        # Every file that comes or goes moves the time of a missing file's folder.
        missing = path in self._missing
        return [
            call
            for call in self.calls
            if any(call.could_write(path, moment) for moment in moments) or (missing and call.names(path))
        ]

    def written_lines(self, path: str) -> set[str]:
        return split_hashes("".join(write["lines"] for write in self.writes.get(path, ())))

    def made_match(self, path: str, line: str) -> bool:
        """Whether a guard matched this line when the attempt wrote it."""
        return any(line_hash(line) in split_hashes(write["hits"]) for write in self.writes.get(path, ()))

    def wrote_match(self, path: str, line: str) -> bool:
        """Whether it is known to have put this matching line there."""
        if path not in self.writes:
            return False
        if self.made_match(path, line):
            return True
        # In a file that was uncommitted already, an edit's line may be an old match in a new form.
        had_hits = any(write["hits"] for write in self.writes[path])
        could_be_old = not had_hits and is_outlined(self.begun["dirty"], path)
        return not could_be_old and line_hash(line) in self.written_lines(path)

    def had_unknown_matches(self, path: str) -> bool:
        if not self.looks:
            return is_outlined(self.begun["dirty"], path)
        if any(path in look["named"] for look in self.looks):
            return False
        return any(is_outlined(look["unread"], path) for look in self.looks)

    def earlier_lines(self, path: str) -> set[str] | None:
        """Hashes of the lines that others had left uncommitted in the file. None if they are not known."""
        known = "".join(look["lines"].get(path, "") for look in self.looks)
        outlines = [look["dirty"] for look in self.looks] or [self.begun["dirty"]]
        if not known and any(is_outlined(entries, path) for entries in outlines):
            return None
        return split_hashes(known)


def begin_turn(log: TurnLog, status: Status, *, without_records: bool, prompted: bool) -> Begun:
    head, dirty = status
    note: Begun = {
        "kind": "begun",
        "at": log.now(),
        "since": files.now(),
        "head": head,
        "dirty": outline(dirty),
        "without_records": without_records,
        "prompted": prompted,
    }
    log.begin(note)
    return note


def note_baseline(spool: Spool, begun: Begun) -> None:
    """Tells the ledger where a turn begins."""
    if not spool.events("baseline") or spool.events("stop", since="baseline"):
        spool.append("baseline", head=begun["head"])
