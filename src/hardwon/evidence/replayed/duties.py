"""Follows an attempt's duties to each commit, push and stop."""

from __future__ import annotations

from collections.abc import Mapping

from hardwon.agents.transcripts.calls import Call
from hardwon.evidence.replayed.places import Places, shell_lines
from hardwon.evidence.replayed.records import Break, Played
from hardwon.guards.active import ActiveGuard
from hardwon.guards.duties import Step, hit_for, standing
from hardwon.guards.shell_steps import steps_of_line


class DutyFollower:
    def __init__(self, played: Mapping[ActiveGuard, Played]) -> None:
        self._played = played
        self._to_run = [duty for duty in played if duty.guard.type == "run"]
        self._steps: list[Step] = []

    def follow(self, call: Call, places: Places) -> None:
        if not self._played:
            return
        event = call.event
        if event.edits and not event.failed:
            paths = (path for edit in event.edits for path in (edit.path, edit.target))
            edited = list(dict.fromkeys(places.inside(paths)))
            last = self._steps[-1] if self._steps else None
            if not (last and last.kind == "edited" and last.names == edited):  # It would say nothing new.
                self._steps.append(Step("edited", edited))
        known = len(self._steps)
        for line in shell_lines(call):
            for step in steps_of_line(line, self._could_be_done_by, places.inside, places.runs_here):
                is_due = step.kind in ("commit", "push")
                # A commit that failed, or that the person rejected, is none. One that a hook denied was a catch.
                if is_due and call.outcome not in ("failed", "rejected"):
                    self._come_due(step.kind, call.at, is_past=not event.failed)
                if not (is_due and event.failed):  # Tests that fail have run. A commit is still to be made.
                    self._steps.append(step)
        if event.refused:
            del self._steps[known:]

    def stop(self, at: str | None) -> None:
        self._come_due("stop", at, is_past=False)  # A later turn can still do it.

    def finish(self) -> None:
        """A duty that was owed at a stop, and still is, has shipped."""
        for duty, played in self._played.items():
            if duty.guard.due == "stop" and played.first_break and standing(duty, self._steps).owed_for:
                played.note("shipped")

    def _could_be_done_by(self, folded: str) -> list[ActiveGuard]:
        return [duty for duty in self._to_run if duty.could_match(folded)]

    def _come_due(self, due: str, at: str | None, *, is_past: bool) -> None:
        for duty, played in self._played.items():
            if duty.guard.due != due or played.outcome == "shipped":
                continue
            stands = standing(duty, self._steps)
            if stands.owed_for:
                played.note("shipped" if is_past else "mended", Break(at, hit_for(duty, stands.owed_for)))
            elif stands.changed:
                played.note("kept")
