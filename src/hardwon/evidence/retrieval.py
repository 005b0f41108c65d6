"""Receipts for what an agent asked for, or said that it read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.store.event_types import LessonReceipt
from hardwon.store.spool import events
from hardwon.store.workspace import Workspace

_FROM_A_SHELL = "a shell does not say which attempt started it"


def record_retrieved(
    workspace: Workspace, actor: Actor, entries: Sequence[Entry], channel: str, *, why: str = _FROM_A_SHELL
) -> None:
    """`why` is kept when the actor has no attempt, as the reason that nobody is credited."""
    _record("retrieved", workspace, actor, entries, channel, why)


def record_acknowledged(workspace: Workspace, actor: Actor, entries: Sequence[Entry], *, why: str) -> None:
    _record("acknowledged", workspace, actor, entries, "mcp", why)


def _record(
    kind: Literal["retrieved", "acknowledged"],
    workspace: Workspace,
    actor: Actor,
    entries: Sequence[Entry],
    channel: str,
    why: str,
) -> None:
    lessons: list[LessonReceipt] = [
        {"lesson": entry.lesson.id, "version": entry.lesson.version} for entry in entries
    ]
    if lessons:
        unattributed = None if actor.attempt else why
        events.record(
            workspace.layout, actor.attempt, kind, channel=channel, unattributed=unattributed, lessons=lessons
        )
