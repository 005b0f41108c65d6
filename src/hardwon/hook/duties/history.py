"""An attempt's steps, from its notes and from what the work tree shows. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core.paths import folders_above
from hardwon.guards.duties import Step
from hardwon.hook.duties.results import note_for_owners, own_log
from hardwon.hook.subagents import turn_owners
from hardwon.store.turn_log import TurnLog, changed_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from hardwon.agents.event import Event
    from hardwon.store.duty_log import Planned, StepNote
    from hardwon.store.layout import Layout

_MOST_FOUND = 2000  # In one call. An install may write a hundred thousand files.


class _Call:
    """A shell call that has returned."""

    def __init__(self, planned: Planned, end: int, failed: bool) -> None:
        self.planned = planned
        self.end = end
        self.failed = failed
        self.found: list[str] = []

    def steps(self) -> list[Step]:
        # Nothing tells when in the call a file changed. Put first, it cannot undo the call's own duties.
        steps = [Step(self.planned["unseen"] or "generated", self.found)] if self.found else []
        for note in self.planned["steps"]:
            # Tests that fail have run. A commit that fails is still to be made.
            if not (self.failed and note["kind"] in ("commit", "push")):
                steps.append(_step(note))
        return steps


class History:
    def __init__(self, layout: Layout, event: Event) -> None:
        self._layout = layout
        self._event = event
        self._entries: list[_Call | Step] = []
        self._calls: dict[int, _Call] = {}  # By their start.
        waiting: dict[str, Planned] = {}
        for note in own_log(layout, event).read():
            if note["kind"] == "planned":
                waiting[note["call"]] = note
            elif note["kind"] == "returned" and note["call"] in waiting:
                call = _Call(waiting.pop(note["call"]), note["at"], note["failed"])
                self._calls[call.planned["at"]] = call
                self._entries.append(call)
            elif note["kind"] == "found" and note["during"] in self._calls:
                self._calls[note["during"]].found += note["paths"]
            elif note["kind"] == "happened":
                self._entries.append(_step(note["step"]))

    @property
    def is_empty(self) -> bool:
        return not self._entries

    @property
    def last_call_could_write(self) -> bool:
        last = self._entries[-1] if self._entries else None
        return isinstance(last, _Call) and last.planned["unseen"] is not None

    def steps(self) -> list[Step]:
        steps = []
        for entry in self._entries:
            steps += [entry] if isinstance(entry, Step) else entry.steps()
        return steps

    def find_changes(self, paths: Iterable[str]) -> None:
        """Of files that differ, takes in those whose last change came while one of the attempt's calls ran."""
        writers = [call for call in self._calls.values() if call.planned["unseen"]]
        if not writers:
            return
        found: dict[_Call, list[str]] = {}
        for path in paths:
            moment = changed_at(os.path.join(self._layout.root, path))
            for call in writers:
                if call.planned["at"] <= moment <= call.end and len(call.found) < _MOST_FOUND:
                    found.setdefault(call, []).append(path)
        if not found:
            return
        of_others = self._edited_by_others(min(call.planned["at"] for call in found))
        for call, changed in found.items():
            known = {*call.found, *call.planned["stamps"], *of_others, *self._edited_just_before(call)}
            news = [path for path in changed if path not in known][:_MOST_FOUND]
            if news:  # Once they are committed, the tree no longer shows them.
                call.found += news
                during = call.planned["at"]
                note_for_owners(self._layout, self._event, {"kind": "found", "during": during, "paths": news})

    def undone(self, differing: Collection[str]) -> set[str]:
        """The files that were written and do not differ: put back, deleted again, or ignored by git."""
        written: set[str] = set()
        for entry in self._entries:
            if isinstance(entry, Step):
                written.update(entry.names if entry.kind == "edited" else ())
                continue
            written.update(entry.found)
            for path, stamp in entry.planned["stamps"].items():
                if entry.failed or stamp != changed_at(os.path.join(self._layout.root, path)):
                    written.add(path)
        folders = {folder for path in differing for folder in folders_above(path)}
        return written.difference(differing, folders)

    def _edited_just_before(self, call: _Call) -> Iterable[str]:
        """A coarse clock can give an edit and the start of the next call one time."""
        position = self._entries.index(call)
        previous = self._entries[position - 1] if position else None
        if not isinstance(previous, Step) or previous.kind != "edited":
            return ()
        root, start = self._layout.root, call.planned["at"]
        return [path for path in previous.names if changed_at(os.path.join(root, path)) == start]

    def _edited_by_others(self, since: int) -> set[str]:
        """A long call can span another agent's edit, which that agent's own notes show."""
        turns = TurnLog(self._layout, turn_owners(self._event)[0]).of_others(since)
        return {note["path"] for notes in turns for note in notes if note["kind"] == "wrote"}


def _step(note: StepNote) -> Step:
    return Step(note["kind"], note["names"])
