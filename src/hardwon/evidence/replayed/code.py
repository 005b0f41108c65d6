"""Follows an attempt's edits for `regex` and `ast` guards: which added a match, and whether it stayed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from hardwon.agents.transcripts.calls import Call
from hardwon.core.shell import commands as shell
from hardwon.evidence.replayed.changes import Change, FileTexts
from hardwon.evidence.replayed.places import Places, shell_lines
from hardwon.evidence.replayed.records import Break, Played
from hardwon.guards.active import ActiveGuard, Hit
from hardwon.guards.judge import judge
from hardwon.guards.occasions import is_occasion
from hardwon.guards.shell_steps import git_verb


class _Added(NamedTuple):
    change: Change
    hit: Hit


class CodeFollower:
    def __init__(self, played: Mapping[ActiveGuard, Played]) -> None:
        self._played = played
        self._texts = FileTexts()
        self._added: defaultdict[ActiveGuard, list[_Added]] = defaultdict(list)  # Since the last commit.

    def follow(self, call: Call, places: Places) -> None:
        if not self._played:
            return
        for edit in call.event.edits if call.outcome != "failed" else ():
            path = places.relative(edit.target)
            if path and (covering := _covering(tuple(self._played), path)):
                self._judge(self._texts.change(path, edit, call), covering)
        if self._added and not call.event.failed and any(map(_commits, shell_lines(call))):
            self.finish()

    def finish(self) -> None:
        """Settles what became of the matches: at a commit, or at the end."""
        for active, added in self._added.items():
            for change, hit in added:
                if self._played[active].outcome == "shipped":
                    break
                if not self._texts.has_lost(hit.text, besides=change.path):  # Else it was only moved.
                    shown_by = Break(change.at, hit, has_line_number=change.is_whole)
                    self._played[active].note(self._texts.fate_of(hit, change), shown_by)
        self._added.clear()

    def _judge(self, change: Change, covering: Sequence[ActiveGuard]) -> None:
        for active in covering:
            if self._played[active].outcome is None and is_occasion(active, change.added):
                self._played[active].note("kept")
        open_guards = [active for active in covering if self._played[active].outcome != "shipped"]
        suspects = change.could_set_off(open_guards)
        if not suspects:
            return
        verdict = judge(suspects, change.path, change.before, change.after)
        unable = [active for active, _ in (*verdict.failed, *verdict.skipped)]
        for hit in verdict.standing:
            if change.shows_enough_for(hit.active):
                self._added[hit.active].append(_Added(change, hit))
            else:
                unable.append(hit.active)
        for active in unable:
            if is_occasion(active, change.added):
                self._played[active].note("unknown")


@lru_cache(maxsize=4096)  # Attempts edit the same files again and again.
def _covering(guards: tuple[ActiveGuard, ...], path: str) -> list[ActiveGuard]:
    return [active for active in guards if active.covers(path)]


def _commits(line: str) -> bool:
    return "commit" in line and any(git_verb(command) == "commit" for command in shell.commands(line))
