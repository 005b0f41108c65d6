"""What the hook does at each event, whichever client sent it."""

from __future__ import annotations

import os
from functools import cache, partial

from hardwon.agents.event import Answer
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.hook.paths import inside, touched_paths
from hardwon.hook.subagents import attribute, open_spool
from hardwon.store.layout import RECORDS
from hardwon.store.spool.events import Spool
from hardwon.sync.freshness import QUICK, SHELVES, SOURCES, last_seen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hardwon.agents.event import Event
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.system.git.status import Status

_DEPTH = {"start": SHELVES, "prompt": SOURCES}


def respond(layout: Layout, event: Event) -> Answer:
    name = attribute(layout, event)
    if event.name == "before_tool":
        with open_spool(layout, event, name, patience=0) as spool:  # No lock may delay a deny.
            _note_attempt(layout, spool, event)
            return _before_tool(layout, spool, event)

    paths = touched_paths(layout, event) if event.name in ("after_tool", "loaded") else []
    starts = event.name == "start" or _start_is_owed(Spool(layout, name), event)
    needs_index = starts or (event.name == "prompt" and event.typed) or event.name == "loaded" or bool(paths)
    depth = SHELVES if starts else _DEPTH.get(event.name, QUICK)
    bound = (starts or event.name in ("prompt", "stop")) and os.path.exists(layout.due)
    if bound:
        from hardwon.hook.upkeep.team import keep_up, note_package

        keep_up(layout, event, starts)
    # Git walks the tree while the index is checked.
    begins = _person_speaks(layout, event)
    without_records = begins and "without_records" in last_seen(layout)
    status = _begin_status(layout, without_records) if begins else None
    index = None
    if needs_index:
        from hardwon.hook.upkeep.index import current_index

        index = current_index(layout, event, paths, depth, status, partial(_get_ready, event))
        if without_records != index.summary["without_records"]:
            status, without_records = None, not without_records
    with open_spool(layout, event, name) as spool:
        _note_attempt(layout, spool, event)
        if begins:
            _begin_turn(
                layout, spool, event, status or _begin_status(layout, without_records), without_records
            )
        if event.name == "stop" and event.sent_back_ever and spool.events("stop", since="baseline"):
            event.sent_back = True  # Cursor counts follow-ups over the whole conversation.
        _note_event(layout, spool, event)
        if event.name == "after_tool" and event.may_write:
            _after_writing(layout, spool, event)
        if event.name == "after_tool" and (event.edits or event.commands) and spool.events("allowed"):
            from hardwon.hook.protection.paths import after_allowed

            after_allowed(layout, spool, event)
        if event.name == "stop":
            from hardwon.hook.stop import at_stop
            from hardwon.store.index.reader import open_index

            answer = at_stop(layout, spool, event)
            _check_shelf(layout, open_index(layout.index))
            return answer
        if index and event.name == "loaded":
            _note_loaded(layout, index, spool, paths or event.reads)  # A plugin's file lies outside.
            return Answer()
        news = note_package(index, spool) if bound and index else ""
        if not event.takes_context or not (index or event.edits or event.commands):
            answer = Answer()
        else:
            from hardwon.hook.tell import tell

            answer = Answer(context=tell(layout, index, spool, event, paths, starts=starts or bool(news)))
    if starts:
        _check_shelf(layout, index)
    if starts and index and index.settings.get("profile.repo_map") and not event.parent:
        from hardwon.hook.upkeep.repo_map import keep_map_fresh

        keep_map_fresh(layout)
    answer.notice = f"{news} {_notice(layout, index, event, starts)}".strip() if index else ""
    return answer


def _before_tool(layout: Layout, spool: Spool, event: Event) -> Answer:
    if event.mcp_arguments is not None:
        answer = Answer()
        answer.arguments = event.mcp_arguments | {"_attempt": event.attempt}
        return answer
    answer = Answer()
    if event.edits or event.commands:
        from hardwon.hook.before_tool import before_tool

        answer = before_tool(layout, spool, event)
    if _could_write_anything(event) and not answer.deny:
        from hardwon.hook.turn.calls import before_call

        before_call(layout, spool, event)
    return answer


def _after_writing(layout: Layout, spool: Spool, event: Event) -> None:
    if _could_write_anything(event):
        from hardwon.hook.turn.calls import after_call

        after_call(layout, event)
    elif not event.failed:
        from hardwon.hook.turn.edits import note_unjudged

        note_unjudged(layout, spool, event)


def _could_write_anything(event: Event) -> bool:
    """Unlike an edit, which says what it writes."""
    return bool(event.commands) or (event.may_write and not event.edits)


def _begin_status(layout: Layout, without_records: bool) -> Callable[[], Status]:
    """A crowded shelf's lessons and reviews would take git longer than all the rest."""
    from hardwon.system.git.status import begin_status

    return cache(begin_status(layout.root, RECORDS if without_records else ()))


def _get_ready(event: Event, index: Index) -> None:
    """While git works. The index is nearly always fresh, and it remembers the ranking."""
    if event.name == "prompt" and event.typed and event.takes_context:
        from hardwon.search.prompt import rank_prompt

        rank_prompt(index, event.prompt)
    for module in ("turn.state", "tell"):
        __import__(f"hardwon.hook.{module}")


def _check_shelf(layout: Layout, index: Index | None) -> None:
    if index and index.summary["crowded"]:
        from hardwon.sync.large_shelf import check_when_due

        check_when_due(layout)


def _person_speaks(layout: Layout, event: Event) -> bool:
    """Before it, they may have edited files of their own. An attempt's first event counts as well."""
    if event.name not in ("start", "prompt") or not event.attempt:
        return False
    if event.typed if event.name == "prompt" else not event.context_lost:
        return True
    from hardwon.store.turn_log import TurnLog

    return not os.path.exists(TurnLog(layout, event.attempt).path)


def _begin_turn(
    layout: Layout, spool: Spool, event: Event, status: Callable[[], Status], without_records: bool
) -> None:
    """A turn that was interrupted, or that a stop could not finish judging, goes on instead."""
    from hardwon.hook.turn.state import Turn, begin_turn, note_baseline
    from hardwon.store.turn_log import TurnLog

    log = TurnLog(layout, event.attempt)
    if Turn(layout.root, log.read()).unjudged:
        log.add({"kind": "prompted", "at": log.now()})
        return
    try:
        begun = begin_turn(log, status(), without_records=without_records, prompted=True)
    except HardwonError:
        log.remove()
        return
    note_baseline(spool, begun)


def _start_is_owed(spool: Spool, event: Event) -> bool:
    """With no start event for a fresh context, the first event that can carry text stands in."""
    could = event.start_may_be_owed and event.takes_context and event.name in ("prompt", "after_tool")
    return could and not spool.events("started", since="compacted")


def _notice(layout: Layout, index: Index, event: Event, starts: bool) -> str:
    if event.name == "prompt":
        from hardwon.hook.corrections import remembered

        if notice := remembered(layout, event):
            return notice
    opens = starts and event.name != "after_tool" and not event.parent and not event.context_lost
    if opens:
        from hardwon.store.waiting import count_waiting

        if waiting := count_waiting(layout, index):
            return f"hardwon: {counted(waiting, 'item')} to review. Run `hardwon review`."
    return ""


def _note_event(layout: Layout, spool: Spool, event: Event) -> None:
    if spool.busy:
        message = "Another process held the attempt's spool, so a lesson may arrive twice."
        spool.append("hook-error", cause="locked", message=message, agent=event.agent)
    if event.context_lost or event.name == "compacted":
        spool.append("compacted")
    if event.name in ("stop", "end"):
        spool.append("stop", final=event.name == "end" or None)
    if not event.failed and (landed := inside(layout, event, [edit.target for edit in event.edits])):
        spool.append("landed", paths=landed)


def _note_loaded(layout: Layout, index: Index, spool: Spool, paths: list[str]) -> None:
    from hardwon.delivery.loaded import carried_by

    for path in paths:
        if lessons := carried_by(layout, index, path):
            spool.append("exposed", lessons=lessons, evidence="load event")


def _note_attempt(layout: Layout, spool: Spool, event: Event) -> None:
    """Clients name the model and the transcript only on some events, so facts are added as they come."""
    if not event.attempt:
        return
    facts = {
        "agent": event.agent,
        "agent_version": event.agent_version,
        "model": event.model,
        "parent": event.parent,
        "session": event.session,
        "child": event.child,
        "workflow": os.environ.get("HARDWON_WORKFLOW"),
        "worktree": layout.worktree,
        "transcript": event.transcript,
    }
    known = {name: value for noted in spool.events("attempt") for name, value in noted.items()}
    if news := {name: value for name, value in facts.items() if value and value != known.get(name)}:
        spool.append("attempt", **news)
