"""Follows an attempt's edits for `regex` and `ast` guards: which added a match, and whether it stayed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from hardwon.agents.transcripts.calls import Call
from hardwon.core.shell import commands as shell
from hardwon.evidence.replayed.changes import Change, FileTexts
from hardwon.evidence.replayed.places import Places, shell_lines
from hardwon.evidence.replayed.records import Break, Played
from hardwon.guards.active import ActiveGuard
from hardwon.guards.occasions import is_occasion
from hardwon.guards.shell_steps import git_verb


class CodeFollower:
    def __init__(self, played: Mapping[ActiveGuard, Played]) -> None:
        self._played = played
        self._texts = FileTexts()
        self._suspects: defaultdict[ActiveGuard, list[Change]] = defaultdict(list)  # Since the last commit.

    def follow(self, call: Call, places: Places) -> None:
        if not self._played:
            return
        for edit in call.event.edits if call.outcome != "failed" else ():
            path = places.relative(edit.target)
            if path and (covering := _covering(tuple(self._played), path)):
                self._note(self._texts.change(path, edit, call), covering)
        if self._suspects and not call.event.failed and any(map(_commits, shell_lines(call))):
            self.finish()

    def finish(self) -> None:
        """At a commit, or at the end, it is known what became of each match."""
        for active, changes in self._suspects.items():
            for change in changes:
                if self._played[active].outcome != "shipped":  # Nothing outweighs that.
                    self._judge(active, change)
        self._suspects.clear()

    def _note(self, change: Change, covering: Sequence[ActiveGuard]) -> None:
        for active in covering:
            played = self._played[active]
            if played.outcome is None and (not active.guard.occasion or is_occasion(active, change.added)):
                played.note("kept")
            if played.outcome != "shipped" and change.comes_near(active):
                self._suspects[active].append(change)

    def _judge(self, active: ActiveGuard, change: Change) -> None:
        played, verdict = self._played[active], change.judged_by(active)
        if verdict.standing and change.shows_enough_for(active):
            # A line that another file has lost was only moved.
            new = (hit for hit in verdict.standing if not self._texts.has_lost(hit.text, besides=change.path))
            if hits := list(new):
                shown_by = Break(change.at, hits[0], has_line_number=change.is_whole)
                played.note(self._texts.fate_of(hits, change), shown_by)
        elif (verdict.standing or verdict.failed or verdict.skipped) and is_occasion(active, change.added):
            played.note("unknown")


@lru_cache(maxsize=4096)  # Attempts edit the same files again and again.
def _covering(guards: tuple[ActiveGuard, ...], path: str) -> list[ActiveGuard]:
    return [active for active in guards if active.covers(path)]


def _commits(line: str) -> bool:
    return "commit" in line and any(git_verb(command) == "commit" for command in shell.commands(line))
