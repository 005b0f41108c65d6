"""Before a shell call: what it would mean for the duties. The hook imports this."""

from __future__ import annotations

import os

from hardwon.agents.event import MAX_COMMAND_CHARS
from hardwon.core.text import well_formed
from hardwon.hook.duties.results import call_id, note_for_owners, own_log
from hardwon.hook.paths import inside
from hardwon.store.turn_log import changed_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from hardwon.agents.event import Event
    from hardwon.core.shell.syntax import Command
    from hardwon.guards.active import ActiveGuard
    from hardwon.guards.duties import Step
    from hardwon.store.duty_log import DutyNote
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout

_INTERPRETERS = ("python", "node", "perl", "ruby")
_GIT_THAT_BRINGS_FILES = ("checkout", "cherry-pick", "merge", "pull", "rebase", "reset", "stash", "switch")


def steps_of_call(layout: Layout, index: Index, event: Event) -> list[Step]:
    """A duty is loaded only if its literal is in a command."""
    from hardwon.guards.active import ActiveGuard
    from hardwon.guards.shell_steps import steps_of_line
    from hardwon.hook.repositories import answers_for

    literals_by_row = {row[0]: row[4].split("\n") for row in index.guard_rows(of_type="run")}

    def duties_for(folded: str) -> list[ActiveGuard]:
        rows = (row for row, literals in literals_by_row.items() if any(each in folded for each in literals))
        return [ActiveGuard.from_dict(index.guard_spec(row)) for row in rows]

    steps = []
    for line in _lines(event):
        steps += steps_of_line(
            line,
            duties_for,
            lambda paths: inside(layout, event, paths),
            lambda command: answers_for(layout, event.cwd, command.folder),
        )
    return steps


def note_planned(layout: Layout, event: Event, steps: list[Step]) -> None:
    """For a shell call that was let through."""
    unseen = _unseen_changes(event)
    if not steps and not unseen:
        return
    written = [path for step in steps if step.kind in ("edited", "generated") for path in step.names]
    note: DutyNote = {
        "kind": "planned",
        "call": call_id(event),
        "at": own_log(layout, event).now(),
        "steps": [{"kind": step.kind, "names": list(step.names)} for step in steps],
        "stamps": {path: changed_at(os.path.join(layout.root, path)) for path in written},
        "unseen": unseen,
    }
    note_for_owners(layout, event, note)


def _unseen_changes(event: Event) -> Literal["edited", "generated"] | None:
    from hardwon.core.shell.commands import commands
    from hardwon.guards.shell_steps import git_verb
    from hardwon.hook.turn.calls import only_reads

    called = [command for line in _lines(event) for command in commands(line)]
    if only_reads(event) or any(git_verb(command) in _GIT_THAT_BRINGS_FILES for command in called):
        return None
    return "edited" if any(map(_is_inline_script, called)) else "generated"


def _is_inline_script(command: Command) -> bool:
    """An agent edits with these as it does with `sed`."""
    if not command.argv or not os.path.basename(command.argv[0]).startswith(_INTERPRETERS):
        return False
    return command.stdin is not None or command.argv[1:2] in (["-c"], ["-e"])


def _lines(event: Event) -> list[str]:
    return [well_formed(line[:MAX_COMMAND_CHARS]) for line in event.commands]
