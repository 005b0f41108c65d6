"""Takes the lesson that an attempt offers. Every door comes through here, so one cap holds for them all."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.entry import SEARCHABLE, Entry
from hardwon.core.errors import RefusedError
from hardwon.core.lesson import Lesson, Scope
from hardwon.core.text import counted
from hardwon.evidence.repeats import record_repeat
from hardwon.learn.live.known import Known, closest_in, is_word_for_word, nearest, reaches
from hardwon.lessons import authoring, decisions
from hardwon.store.event_types import EventData
from hardwon.store.index.entries import waiting_entries
from hardwon.store.spool.events import Spool
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.locks import Locked

_UNNAMED_ATTEMPT_SECONDS = 3600  # Where no hook names the caller, its attempt is the last hour.
_BINDS = re.compile(r"(?i)\b(?:never|always|must|mustn't|should|shouldn't|shall|do not|don't)\b")


@dataclass(frozen=True, slots=True)
class Proposed:
    written: authoring.Written
    nearest: Sequence[Known]  # For the agent to judge.


@dataclass(frozen=True, slots=True)
class Repeated:
    known: Known
    withdrawn: Sequence[str] = ()  # The attempt's own proposals of the same words.


def offer(
    workspace: Workspace,
    actor: Actor,
    fields: Mapping[str, Any],
    *,
    scope: Scope = "repo",
    repeats: str | None = None,
    suggested_paths: Sequence[str] = (),
) -> Proposed | Repeated:
    """`fields` are as for `authoring.add`. `repeats` is the id of what the caller holds to say the same.

    `suggested_paths` are a guess, which a new proposal takes.
    """
    fields = {"paths": list(suggested_paths), **fields}
    lesson, _ = authoring.checked(fields, "new")
    if repeats:
        known = closest_in(_in_use(workspace, repeats), lesson.text)
        withdrawn = _withdraw(workspace, actor, lesson, keep=known.entry.lesson.id)
        _note_repeat(workspace, actor, known)
        return Repeated(known, withdrawn)
    near = nearest(workspace, lesson.text)
    if same := next((known for known in near if _adds_nothing(lesson, known)), None):
        _note_repeat(workspace, actor, same)
        return Repeated(same)
    if "kind" not in fields and _is_rule(lesson.text):
        fields = {**fields, "kind": "constraint"}
    with ExitStack() as held:  # So that calls made side by side cannot pass the cap.
        with suppress(OSError):  # Some clients' sandboxes keep .git read-only.
            held.enter_context(Locked(os.path.join(workspace.layout.local, "offers.lock")))
        if actor.is_agent:
            _refuse_past_cap(workspace, actor)
        written = authoring.add(workspace, actor, fields, scope=scope)
        _note(workspace, actor, written.entry.lesson.id, "new")
    return Proposed(written, near)


def _in_use(workspace: Workspace, id: str) -> Entry:
    entry = workspace.find(id)
    if entry.status not in SEARCHABLE:
        raise RefusedError(
            f"{entry.lesson.id} is {entry.status}, so nothing repeats it.", "Propose the lesson as a new one."
        )
    return entry


def _adds_nothing(lesson: Lesson, known: Known) -> bool:
    other = known.entry.lesson
    brings_guard = lesson.guard is not None and lesson.guard != other.guard
    elsewhere = other.workflow not in (None, lesson.workflow) or not reaches(known, lesson.paths)
    return is_word_for_word(lesson.text, known) and not brings_guard and not elsewhere


def _is_rule(text: str) -> bool:
    from hardwon.sync.instructions.pieces import is_imperative  # It loads a Markdown parser.

    plain = text.replace("’", "'")
    clauses = re.split(r"[,.;:!] ", plain)
    return bool(_BINDS.search(plain)) or any(map(is_imperative, clauses))


def _withdraw(workspace: Workspace, actor: Actor, lesson: Lesson, *, keep: str) -> list[str]:
    """The agent learns what is near only once it has proposed, so it may call its own proposal a repeat."""
    withdrawn = []
    for entry in _waiting_from(workspace, actor):
        own = entry.lesson
        is_its_own = actor.attempt is not None and own.author == actor.name
        if is_its_own and own.id != keep and is_word_for_word(lesson.text, Known(entry, own.text)):
            decisions.forget(workspace, actor, own.id)
            withdrawn.append(own.id)
    return withdrawn


def _refuse_past_cap(workspace: Workspace, actor: Actor) -> None:
    waiting = [entry for entry in _waiting_from(workspace, actor) if entry.lesson.source != "remember"]
    if len(waiting) >= workspace.index.settings["learn.max_proposals"]:
        raise RefusedError(
            f"This attempt has {counted(len(waiting), 'proposal')} waiting, the most that it may have.",
            "Tell the person what you would propose. They can decide on those with `hardwon review`, "
            "or raise `learn.max_proposals`.",
        )


def _waiting_from(workspace: Workspace, actor: Actor) -> list[Entry]:
    ids = {event["lesson"] for event in _offered(workspace, actor) if event["outcome"] == "new"}
    waiting = waiting_entries(workspace.index) if ids else []
    return [entry for entry in waiting if entry.status == "proposed" and entry.lesson.id in ids]


def _offered(workspace: Workspace, actor: Actor) -> list[EventData]:
    since = "" if actor.attempt else files.time_text(time.time() - _UNNAMED_ATTEMPT_SECONDS)
    with Spool(workspace.layout, actor.attempt, timeout=0) as spool:
        return [event for event in spool.events("proposed") if event["at"] >= since]


def _note_repeat(workspace: Workspace, actor: Actor, known: Known) -> None:
    """A lesson has not failed in the attempt that taught it."""
    lesson = known.entry.lesson
    if any(entry.lesson.id == lesson.id for entry in _waiting_from(workspace, actor)):
        return
    record_repeat(workspace.layout, lesson, actor.attempt, rule=known.rule)
    _note(workspace, actor, lesson.id, known.entry.status)


def _note(workspace: Workspace, actor: Actor, id: str, outcome: str) -> None:
    """The hook shows the person a line about an agent's offer. A person's own is answered at once."""
    with Spool(workspace.layout, actor.attempt, timeout=0) as spool:
        spool.append("proposed", lesson=id, outcome=outcome, told=not actor.is_agent)
