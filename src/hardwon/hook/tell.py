"""The context that one answer carries. All its parts together keep to one budget."""

from __future__ import annotations

import os

from hardwon.agents import registry
from hardwon.core import fence
from hardwon.core.item import MIN_BUDGET
from hardwon.delivery import occasions
from hardwon.delivery.telling import already_told, record_told

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.delivery.manifest import Audience, Manifest
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool

_GAP = "\n\n"


def tell(
    layout: Layout, index: Index | None, spool: Spool, event: Event, paths: list[str], *, starts: bool
) -> str:
    """What finds no room is not marked as told, so it comes at its next occasion."""
    text = ""
    if (event.edits or event.commands) and spool.events("held"):
        from hardwon.hook.pending_warning import hand_over

        text = hand_over(layout, spool, event)
    if index is None:
        return text
    if starts and occasions.asks_to_propose(index):
        from hardwon.hook.reminders import request_at_start

        text = _GAP.join(filter(None, (text, request_at_start(layout, spool, event))))
    for occasion in _occasions(event, paths, starts=starts):
        ahead = text + _GAP if text else ""
        manifest = _fitted(index, spool, event, occasion, paths, ahead)
        if not manifest:
            continue
        if manifest.text:
            record_told(layout, spool, manifest, occasion, event.model)
            text = ahead + manifest.text
        if occasion == "start" and event.start_may_be_owed:
            spool.append("started")
    return text


def _occasions(event: Event, paths: list[str], *, starts: bool) -> list[str]:
    """In the order in which they get room."""
    due = []
    if starts:
        due.append("start")
    if event.name == "prompt" and event.typed:
        due.append("prompt")
    if paths:
        due.append("path")
    return due


def _fitted(
    index: Index, spool: Spool, event: Event, occasion: str, paths: list[str], ahead: str
) -> Manifest | None:
    loader = registry.loader_of(event.agent, event.agent_version)
    audience = occasions.audience_for(
        index, event.agent, already_told(spool), loader=loader, switches=_switches()
    )
    audience.budget -= fence.size(ahead)
    while audience.budget >= MIN_BUDGET:
        manifest = _manifest(index, audience, event, occasion, paths)
        if not event.max_bytes or len((ahead + manifest.text).encode(errors="replace")) <= event.max_bytes:
            return manifest
        audience.budget = fence.size(manifest.text) * 4 // 5
    return None


def _switches() -> dict[str, bool]:
    """The skills that a playbook's run has on or off, as `slug=on slug=off`."""
    pairs = (word.partition("=") for word in os.environ.get("HARDWON_SKILLS", "").split())
    return {slug: state == "on" for slug, _, state in pairs if state in ("on", "off")}


def _manifest(index: Index, audience: Audience, event: Event, occasion: str, paths: list[str]) -> Manifest:
    if occasion == "start":
        return occasions.at_start(index, audience)
    if occasion == "prompt":
        return occasions.for_prompt(index, audience, event.prompt)
    return occasions.for_paths(index, audience, paths)
