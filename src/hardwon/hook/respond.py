"""What the hook does at each event, whichever client sent it."""

from __future__ import annotations

import os

from hardwon.agents.event import Answer
from hardwon.capture.freshness import EVERYTHING, QUICK, SOURCES
from hardwon.core.text import counted
from hardwon.hook.catch_up import current_index
from hardwon.hook.paths import touched_paths
from hardwon.store.spool import Spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.store.index import Index
    from hardwon.store.layout import Layout

_DEPTH = {"start": EVERYTHING, "prompt": SOURCES}


def respond(layout: Layout, event: Event) -> Answer:
    if event.name == "before_tool":
        from hardwon.hook.before_tool import before_tool

        with Spool(layout, event.attempt, patience=0) as spool:  # No lock may delay a deny.
            _note_attempt(layout, spool, event)
            return before_tool(layout, spool, event)

    paths = touched_paths(layout, event) if event.name == "after_tool" else []
    tells = event.name == "start" or (event.name == "prompt" and event.typed) or bool(paths)
    index = current_index(layout, event, paths, _DEPTH.get(event.name, QUICK)) if tells else None
    with Spool(layout, event.attempt) as spool:
        _note_attempt(layout, spool, event)
        if spool.busy:
            message = "Another process held the attempt's spool, so a lesson may arrive twice."
            spool.append("hook-error", cause="locked", message=message, agent=event.agent)
        if event.context_lost or event.name == "compacted":
            spool.append("compacted")
        if event.name == "stop":
            spool.append("stop")
        if event.edits and paths and not event.failed:
            spool.append("landed", paths=paths)
        return _tell(layout, index, spool, event, paths) if index else Answer()


def _tell(layout: Layout, index: Index, spool: Spool, event: Event, paths: list[str]) -> Answer:
    from hardwon.deliver import occasions
    from hardwon.deliver.telling import already_told, record_told

    audience = occasions.audience_for(index, event.agent, already_told(spool))
    if event.name == "start":
        manifest = occasions.at_start(index, audience)
    elif event.name == "prompt":
        manifest = occasions.for_prompt(index, audience, event.prompt)
    else:
        manifest = occasions.for_paths(index, audience, paths)
    if manifest.text:
        record_told(layout, spool, manifest, "path" if paths else event.name, event.model)
    answer = Answer(context=manifest.text)
    if event.name == "prompt":
        from hardwon.hook.corrections import remembered

        answer.notice = remembered(layout, event)
    if event.name == "start" and not event.parent and not event.context_lost and index.summary["waiting"]:
        answer.notice = (
            f"hardwon: {counted(index.summary['waiting'], 'lesson')} to review. Run `hardwon review`."
        )
    return answer


def _note_attempt(layout: Layout, spool: Spool, event: Event) -> None:
    """Clients name the model and the transcript only on some events, so facts are added as they come."""
    facts = {
        "agent": event.agent,
        "agent_version": event.agent_version,
        "model": event.model,
        "parent": event.parent,
        "workflow": os.environ.get("HARDWON_WORKFLOW"),
        "worktree": layout.worktree,
        "transcript": event.transcript,
    }
    known = {name: value for noted in spool.events("attempt") for name, value in noted.items()}
    if news := {name: value for name, value in facts.items() if value and value != known.get(name)}:
        spool.append("attempt", **news)
