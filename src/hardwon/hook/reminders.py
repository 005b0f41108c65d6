"""Asks the agent to propose what it is taught: once at the start, and twice more at likely moments.

Only the agent can tell a lasting correction from a passing one, so the hook never reads the person's words.
"""

from __future__ import annotations

import os
import sys

from hardwon.core.text import digest
from hardwon.delivery.telling import record_said
from hardwon.hook.upkeep.index import current_index
from hardwon.sync.freshness import QUICK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.agents.event import Event
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool
    from hardwon.system.git.reflog import Move

_MOST_REMINDERS = 2
_REQUEST = "request to propose"  # The occasion of the sentence at the start.


def request_at_start(layout: Layout, spool: Spool, event: Event) -> str:
    """Once for a context. No person speaks to a subagent."""
    if event.parent or not event.attempt:
        return ""
    if any(said["occasion"] == _REQUEST for said in spool.events("manifest", since="compacted")):
        return ""
    how = _how("add", "TEXT")
    text = f"When the person teaches you something that should hold in later sessions, propose it {how}."
    record_said(layout, spool, text, _REQUEST)
    return text


def reminder(
    layout: Layout, spool: Spool, event: Event, commits: Sequence[Move], *, has_proposed: bool
) -> str:
    """`commits` are those that the call made. An agent that has just proposed needs no reminder."""
    earlier = spool.events("reminded")
    if sum(each["cause"] != "needless" for each in earlier) >= _MOST_REMINDERS:
        return ""
    for cause, subject, text in _due(event, commits):
        call = digest(subject)
        if any(each["call"] == call for each in earlier):
            continue
        if not current_index(layout, event, [], QUICK).settings["learn.remind"]:
            return ""
        if has_proposed:
            spool.append("reminded", cause="needless", call=call)
            continue
        spool.append("reminded", cause=cause, call=call)
        record_said(layout, spool, text, "reminder")
        return text
    return ""


def _due(event: Event, commits: Sequence[Move]) -> list[tuple[str, str, str]]:
    """For each: the cause, what it is about, and the words."""
    due = []
    if event.rejected_call:
        text = (
            "hardwon: the person rejected a tool call and said why. "
            f"If that should hold in later sessions, propose it {_how('add', 'TEXT')}."
        )
        due.append(("rejection", event.rejected_call, text))
    if commits:
        from hardwon.core.fix_subjects import says_fix

        for move in (each for each in commits if says_fix(each.subject)):
            commit = move.commit[:12]
            text = (
                f"hardwon: you committed a fix, {commit}. "
                f"If the mistake could come back, propose its lesson {_how('learn', f'{commit} --text TEXT')}."
            )
            due.append(("fix", move.subject, text))  # By its subject, so that an amended one is the same.
    return due


def _how(name: str, arguments: str) -> str:
    """No hook can see whether the person has approved our MCP server, so both ways are named."""
    return f"with hardwon's `{name}` tool or, without that, `{_program()} {name} {arguments}`"


def _program() -> str:
    """As the agent's shell will find it. The hook has the client's PATH."""
    name = "hardwon.exe" if sys.platform == "win32" else "hardwon"
    if any(
        os.path.isfile(os.path.join(folder, name)) for folder in os.environ.get("PATH", "").split(os.pathsep)
    ):
        return "hardwon"
    beside = os.path.join(os.path.dirname(os.path.abspath(sys.argv[0])), name).replace(os.sep, "/")
    return f'"{beside}"' if " " in beside else beside
