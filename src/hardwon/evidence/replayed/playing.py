"""Plays guards over one attempt's calls."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.evidence.replayed.attempts import PastAttempt, Work
from hardwon.evidence.replayed.code import CodeFollower
from hardwon.evidence.replayed.duties import DutyFollower
from hardwon.evidence.replayed.places import Places
from hardwon.evidence.replayed.records import Played
from hardwon.evidence.replayed.single_calls import judge_commands, judge_paths
from hardwon.guards.active import ActiveGuard


def play(attempt: PastAttempt, work: Work, guards: Sequence[ActiveGuard]) -> dict[ActiveGuard, Played]:
    """A `test` guard would have to be run, so it never applies."""
    played = {active: Played() for active in guards}

    def of_type(*types: str) -> dict[ActiveGuard, Played]:
        return {active: each for active, each in played.items() if active.guard.type in types}

    code, duties = CodeFollower(of_type("regex", "ast")), DutyFollower(of_type("run", "change"))
    on_commands, on_paths = of_type("command"), of_type("path")
    for number, call in enumerate(work.calls, 1):
        places = Places(attempt.worktrees, call.event.cwd)
        code.follow(call, places)
        duties.follow(call, places)
        judge_commands(on_commands, call, places)
        judge_paths(on_paths, call, places)
        if number in work.stops:
            duties.stop(call.at)
    code.finish()
    duties.finish()
    return played
