"""`command` and `path` guards, which one call breaks by itself. Only refusing that call mends it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hardwon.agents.event import Edit
from hardwon.agents.transcripts.calls import Call
from hardwon.core.errors import GuardError
from hardwon.core.shell import commands as shell
from hardwon.evidence.replayed.places import Places, shell_lines
from hardwon.evidence.replayed.records import Break, Played
from hardwon.evidence.rules.records import Outcome
from hardwon.guards import commands
from hardwon.guards.active import ActiveGuard, Hit
from hardwon.guards.occasions import is_occasion
from hardwon.guards.paths import forbids, is_watched, only_moves


def judge_commands(played: Mapping[ActiveGuard, Played], call: Call, places: Places) -> None:
    open_guards = [active for active, each in played.items() if each.outcome != "shipped"]
    for line in shell_lines(call) if open_guards else ():
        parsed = shell.commands(line)
        if not any(map(places.runs_here, parsed)):
            continue
        worked_in = [""]  # The repository's root.
        if any(active.globs for active in open_guards):
            worked_in += places.inside([*(each.folder or "." for each in parsed), *shell.named_paths(line)])
        for active in commands.covering(open_guards, worked_in):
            if played[active].outcome is None and is_occasion(active, line):
                played[active].note("kept")
        verdict = commands.judge_command(open_guards, line, worked_in, places.runs_here)
        for hit in verdict.standing if verdict else ():
            played[hit.active].note(_fate(call), Break(call.at, hit, line))
        for active, _ in verdict.failed if verdict else ():
            played[active].note("unknown")


def judge_paths(played: Mapping[ActiveGuard, Played], call: Call, places: Places) -> None:
    if call.outcome == "failed" and call.event.edits:
        return
    for path, is_new, moved_from in _writes(call, places) if played else ():
        for active, each in played.items():
            if not is_watched(active.globs, path) or (active.guard.new_files and is_new is False):
                continue
            try:
                is_forbidden = forbids(active, path)
            except GuardError:
                each.note("unknown")
                continue
            if not is_forbidden or (active.guard.new_files and only_moves(active, moved_from, path)):
                each.note("kept")
            elif active.guard.new_files and is_new is None:
                each.note("unknown")
            else:
                each.note(_fate(call), Break(call.at, Hit(active, path, 1, "", None)))


def _writes(call: Call, places: Places) -> Iterator[tuple[str, bool | None, str | None]]:
    """Each path, whether the call created it (None if nothing shows that), and where it was moved from."""
    for edit in call.event.edits:
        source, target = places.relative(edit.path), places.relative(edit.target)
        if source and source != target:
            yield source, False, None
        if target:
            yield target, source != target or creates(edit, call), source if source != target else None
    for line in shell_lines(call):
        yield from ((path, None, None) for path in places.inside(shell.written_paths(line)))


def creates(edit: Edit, call: Call) -> bool | None:
    """None where the transcript does not say whether the file was there."""
    if edit.patch:
        return edit.patch.action == "add"
    if edit.content is None:
        return False
    return None if call.before is None else not call.before


def _fate(call: Call) -> Outcome:
    if call.event.refused:
        return "mended"
    return "broken" if call.outcome == "unknown" else "shipped"
