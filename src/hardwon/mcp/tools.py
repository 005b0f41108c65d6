"""The tools. To add one, write its function, type its arguments in `arguments.py`, and list it in TOOLS.

Docstrings here cost an agent's context.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hardwon.core import fence
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NeedsPersonError, RefusedError
from hardwon.core.text import counted, shorten
from hardwon.evidence.retrieval import record_acknowledged, record_retrieved
from hardwon.learn.live.offers import Repeated, offer
from hardwon.learn.live.wording import question_about, repeat_noted
from hardwon.lessons import authoring, decisions
from hardwon.lessons.catalogue import find_lesson
from hardwon.mcp import answers, arguments, drafting
from hardwon.mcp.caller import Caller
from hardwon.mcp.searching import search_now
from hardwon.mcp.tool import Tool
from hardwon.search.near import near as lessons_near
from hardwon.store import requests

_MOST_RESULTS = 20


def search(caller: Caller, query: str, limit: int = 5) -> str:
    """Find this repository's lessons (rules, decisions, past mistakes) by words and meaning."""
    limit = min(max(limit, 1), _MOST_RESULTS)
    found = search_now(caller.workspace, query, limit + _MOST_RESULTS)  # Some may be withheld.
    entries = [entry for entry in found.entries if not answers.why_withheld(entry)][:limit]
    text = _served(caller, entries) if entries else "No lesson is about that."
    return f"{text}\n{found.notice}" if found.notice else text


def near(caller: Caller, paths: list[str]) -> str:
    """Lessons for files or folders, closest first."""
    workspace = caller.workspace
    found = lessons_near(workspace, [workspace.relative(path) for path in paths])
    found = [each for each in found if not answers.why_withheld(each.entry)]
    if not found:
        return "No lesson applies there."
    return _served(caller, [each.entry for each in found], [each.why for each in found])


def get(caller: Caller, id: str, offset: int = 0) -> str:
    """Read one whole lesson."""
    entry = _guidance(caller, id)
    text = answers.page(entry, offset)
    if not offset:
        record_retrieved(caller.workspace, caller.actor, [entry], "mcp", why=caller.why_unknown)
    return text


def add(caller: Caller, repeats: str | None = None, **fields: Any) -> str:
    """Propose a lasting lesson: what to do and why. A person reviews it. paths: globs.
    repeats: id of one that says so already.
    guard: an RE2 regex, or an ast-grep pattern and language, that matches code `bad` and not `good`."""
    offered = offer(caller.workspace, caller.actor, _rooted(caller, fields), repeats=repeats)
    if isinstance(offered, Repeated):
        return repeat_noted(offered)
    id = offered.written.entry.lesson.id
    text = f"Proposed {id}. It is not delivered or enforced until {_admitted(id)}."
    return "\n".join([_with_warnings(offered.written, text), *question_about(offered.nearest, "`repeats`")])


def update(caller: Caller, id: str, **changes: Any) -> str:
    """Revise a lesson; fields as in add. A person reviews it."""
    if not changes:
        raise HardwonError("Nothing to change was given.", "Give new text or another field.")
    written = authoring.update(caller.workspace, id, _rooted(caller, changes), by_agent=True)
    id = written.entry.lesson.id
    if not written.changed:
        text = f"{id} already says that, so nothing was changed."
    elif written.entry.pending:
        text = (
            f"Your revision of {id} waits in the inbox. The old version stays in force until {_admitted(id)}."
        )
    else:
        text = f"Updated {id}. It is {written.entry.status}."
    return _with_warnings(written, text)


def forget(caller: Caller, id: str, reason: str | None = None) -> str:
    """Withdraw your proposal, or ask a person to remove a lesson."""
    id = caller.workspace.find(id).lesson.id
    try:
        forgotten = decisions.forget(caller.workspace, caller.actor, id, reason=reason)
    except NeedsPersonError:
        request = requests.read_request(caller.workspace.layout, requests.request_id("forget", id))
        if request is None or request["state"] != "waiting":  # It could not be written.
            raise
        return f"{id} is not removed: your request waits in the inbox until a person runs `hardwon review`."
    return f"Forgot {id}." if forgotten.changed else f"{id} was forgotten before, so nothing was changed."


def learn(caller: Caller, commit: str, **given: Any) -> str:
    """Propose a lesson and guard from a bug fix. Optional guard as in add; it is proved on the fix."""
    from hardwon.learn.fix import learn as learn_from  # The drafter would slow every start.

    learned = learn_from(caller.workspace, caller.actor, commit, **_rooted(caller, given))
    if not (learned.entry and learned.lesson):
        advice = "You may give a guard or text. `brief` with this commit as `source` says how to draft one."
        return fence.inert(f"Nothing was written. {learned.drafted.declined} {advice}")
    siblings = [f"{it.path}:{it.line}" for it in learned.candidate.siblings] if learned.candidate else []
    text = f"{learned.lesson.id} is {learned.entry.status}: {learned.lesson.title}"
    text += f"\nThe guard also fires at: {shorten(', '.join(siblings), 1000)}" if siblings else ""
    commands = " and ".join(f"`{each}`" for each in learned.next_commands)
    return fence.inert(text + (f"\nIt waits until a person runs {commands}." if commands else ""))


def audit(caller: Caller, base: str | None = None, all: bool = False) -> str:
    """Flag dead references and weak lessons that this branch touches, or all."""
    from hardwon.mcp.auditing import audit_now  # Its parsers would slow every start.

    return audit_now(caller.workspace, base, everything=all)


def acknowledge(caller: Caller, ids: list[str]) -> str:
    """Record that you read these lessons."""
    entries = list({entry.lesson.id: entry for entry in (_guidance(caller, id) for id in ids)}.values())
    record_acknowledged(caller.workspace, caller.actor, entries, why=caller.why_unknown)
    return f"Acknowledged {counted(len(entries), 'lesson')}."


def _guidance(caller: Caller, id: str) -> Entry:
    entry = find_lesson(caller.workspace, id)
    if why := answers.why_withheld(entry):
        raise RefusedError(f"{entry.lesson.id} is {why}, so it is no guidance.", "Use `search` for what is.")
    return entry


def _served(caller: Caller, entries: Sequence[Entry], notes: Sequence[str] = ()) -> str:
    text, shown = answers.listing(entries, notes)
    record_retrieved(caller.workspace, caller.actor, shown, "mcp", why=caller.why_unknown)
    return text


def _rooted(caller: Caller, fields: dict[str, Any]) -> dict[str, Any]:
    if "paths" not in fields:
        return fields
    return fields | {"paths": authoring.rooted(caller.workspace, filter(None, fields["paths"]))}


def _admitted(id: str) -> str:
    return f"a person runs `hardwon review admit {id}`"


def _with_warnings(written: authoring.Written, text: str) -> str:
    if written.redacted:
        text += " Something in it looked like a secret, and was stored as [REDACTED]."
    if written.similar:
        text += f" It is a near-duplicate of {', '.join(each.lesson.id for each in written.similar)}."
    return text


TOOLS = {
    tool.run.__name__: tool
    for tool in (
        Tool(search, arguments.Search, read_only=True),
        Tool(near, arguments.Near, read_only=True),
        Tool(get, arguments.Get, read_only=True),
        Tool(add, arguments.Add),
        Tool(update, arguments.Update),
        Tool(forget, arguments.Forget),
        Tool(learn, arguments.Learn),
        drafting.BRIEF,
        drafting.TRY_GUARDS,
        drafting.PROPOSE_GUARDS,
        Tool(audit, arguments.Audit, read_only=True),
        Tool(acknowledge, arguments.Acknowledge),
    )
}
