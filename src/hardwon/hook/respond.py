"""What the hook does at each event, whichever client sent it.

`respond` picks one function by the event's name. Each does what is slow first (git, a sync of the index) and only
then takes the attempt's spool, which other hooks of the same attempt wait for. A module that only some events need
is imported where it is used.
"""

from __future__ import annotations

import os

from hardwon.agents.event import Answer
from hardwon.core.text import counted
from hardwon.hook import corrections
from hardwon.hook.paths import inside, touched_paths
from hardwon.hook.subagents import attribute, open_spool
from hardwon.store.spool.events import Spool
from hardwon.sync.freshness import QUICK, SHELVES, SOURCES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.hook.turn.beginning import Beginning
    from hardwon.store.event_types import Attempt
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.system.git.reflog import Move


def respond(layout: Layout, event: Event) -> Answer:
    spool_name = attribute(layout, event)
    return _RESPONSES[event.name](layout, event, spool_name)


def _at_start(layout: Layout, event: Event, spool_name: str) -> Answer:
    has_team = _keep_up_with_team(layout, event, starts=True)
    beginning = _beginning_of_turn(layout, event, person_speaks=not event.context_lost)
    index = _index(layout, event, [], SHELVES, beginning)
    with open_spool(layout, event, spool_name) as spool:
        _note_event(layout, spool, event, beginning)
        answer = _tell(layout, index, spool, event, [], starts=True, has_team=has_team)
    _upkeep_at_start(layout, index, event)
    answer.add_notice(_waiting_for_review(layout, index, event))
    return answer


def _at_prompt(layout: Layout, event: Event, spool_name: str) -> Answer:
    starts = _start_is_owed(layout, event, spool_name)
    has_team = _keep_up_with_team(layout, event, starts=starts)
    beginning = _beginning_of_turn(layout, event, person_speaks=event.typed)
    if not starts and not event.typed:
        return _only_note(layout, event, spool_name, beginning)
    index = _index(layout, event, [], SHELVES if starts else SOURCES, beginning)
    remembers = corrections.asks_to_remember(event)
    with open_spool(layout, event, spool_name) as spool:
        in_hand = corrections.files_in_hand(spool) if remembers else []
        _note_event(layout, spool, event, beginning)
        answer = _tell(layout, index, spool, event, [], starts=starts, has_team=has_team)
        corrections.follow_up(layout, spool, event, answer, is_taught=remembers)
    if starts:
        _upkeep_at_start(layout, index, event)
    if remembers:
        corrections.remember(layout, event, answer, in_hand)
    elif starts:
        answer.add_notice(_waiting_for_review(layout, index, event))
    return answer


def _before_tool(layout: Layout, event: Event, spool_name: str) -> Answer:
    answer = Answer()
    with open_spool(layout, event, spool_name, timeout=0) as spool:  # No lock may delay a deny.
        _note_attempt(layout, spool, event)
        if event.mcp_arguments is not None:
            answer.arguments = event.mcp_arguments | {"_attempt": event.attempt}
            return answer
        if event.edits or event.commands:
            from hardwon.hook.before_tool import before_tool

            answer = before_tool(layout, spool, event)
        if _could_write_anything(event) and not answer.deny:
            from hardwon.hook.turn.calls import before_call

            before_call(layout, spool, event)
            corrections.watch_for_add(layout, event)
    return answer


def _after_tool(layout: Layout, event: Event, spool_name: str) -> Answer:
    paths = touched_paths(layout, event)
    starts = _start_is_owed(layout, event, spool_name)
    has_team = False
    index = None
    if starts:
        has_team = _keep_up_with_team(layout, event, starts=True)
        index = _index(layout, event, paths, SHELVES)
    elif paths:
        index = _index(layout, event, paths, QUICK)
    with open_spool(layout, event, spool_name) as spool:
        _note_event(layout, spool, event)
        commits = _note_writes(layout, spool, event)
        answer = _tell(layout, index, spool, event, paths, starts=starts, has_team=has_team)
        if reminder := _note_for_duties(layout, index, spool, event):
            answer.add_context(reminder)
        corrections.watch_for_add(layout, event)
        corrections.follow_up(layout, spool, event, answer, commits)
    if index and starts:
        _upkeep_at_start(layout, index, event)
    return answer


def _at_load(layout: Layout, event: Event, spool_name: str) -> Answer:
    """The client has read an instruction file by itself, so the agent has the lessons in it."""
    from hardwon.delivery.loaded import carried_by

    paths = touched_paths(layout, event)
    index = _index(layout, event, paths, QUICK)
    with open_spool(layout, event, spool_name) as spool:
        _note_event(layout, spool, event)
        for path in paths or event.reads:  # A plugin's file lies outside the repository.
            if lessons := carried_by(layout, index, path):
                spool.append("exposed", lessons=lessons, evidence="load event")
    return Answer()


def _at_stop(layout: Layout, event: Event, spool_name: str) -> Answer:
    from hardwon.hook.stop import at_stop
    from hardwon.store.index.reader import open_index

    _keep_up_with_team(layout, event, starts=False)
    with open_spool(layout, event, spool_name) as spool:
        if event.sent_back_ever and spool.events("stop", since="baseline"):
            event.sent_back = True  # Cursor counts follow-ups over the whole conversation.
        _note_event(layout, spool, event)
        answer = at_stop(layout, spool, event)
        if event.shows_notice:  # Codex runs no hook of ours after an MCP call.
            answer.add_notice(corrections.news_of_proposals(layout, spool))
        _check_large_shelf(layout, open_index(layout.index))
    return answer


def _only_note(layout: Layout, event: Event, spool_name: str, beginning: Beginning | None = None) -> Answer:
    with open_spool(layout, event, spool_name) as spool:
        _note_event(layout, spool, event, beginning)
    return Answer()


_RESPONSES = {
    "start": _at_start,
    "prompt": _at_prompt,
    "before_tool": _before_tool,
    "after_tool": _after_tool,
    "loaded": _at_load,
    "stop": _at_stop,
    "compacted": _only_note,
    "end": _only_note,
}


def _start_is_owed(layout: Layout, event: Event, spool_name: str) -> bool:
    """With no start event for a fresh context, the first event that can carry text stands in."""
    if not event.start_may_be_owed or not event.takes_context:
        return False
    return not Spool(layout, spool_name).events("started", since="compacted")


def _keep_up_with_team(layout: Layout, event: Event, *, starts: bool) -> bool:
    """Returns whether the clone is bound to a team."""
    if not os.path.exists(layout.due):
        return False
    from hardwon.hook.upkeep.team import keep_up

    keep_up(layout, event, starts)
    return True


def _beginning_of_turn(layout: Layout, event: Event, *, person_speaks: bool) -> Beginning | None:
    """Before a person speaks, they may have edited files of their own. An attempt's first event counts as well."""
    from hardwon.store.turn_log import TurnLog

    if not event.attempt:
        return None
    log = TurnLog(layout, event.attempt)
    if not person_speaks and os.path.exists(log.path):
        return None
    from hardwon.hook.turn.beginning import Beginning

    return Beginning(layout, log)


def _index(
    layout: Layout, event: Event, paths: list[str], depth: int, beginning: Beginning | None = None
) -> Index:
    """At a turn's beginning, git walks the tree while the index is checked."""
    from hardwon.hook.upkeep.index import current_index

    if beginning is None:
        return current_index(layout, event, paths, depth)
    index = current_index(layout, event, paths, depth, beginning.status, lambda it: _get_ready(event, it))
    beginning.agree_with(index)
    return index


def _get_ready(event: Event, index: Index) -> None:
    """While git works. The index is nearly always fresh, and it remembers the ranking."""
    if event.name == "prompt" and event.typed and event.takes_context:
        from hardwon.search.prompt import rank_prompt

        rank_prompt(index, event.prompt)
    __import__("hardwon.hook.turn.state")
    __import__("hardwon.hook.tell")


def _tell(
    layout: Layout,
    index: Index | None,
    spool: Spool,
    event: Event,
    paths: list[str],
    *,
    starts: bool,
    has_team: bool,
) -> Answer:
    answer = Answer()
    if index and has_team:
        from hardwon.hook.upkeep.team import note_package

        answer.notice = note_package(index, spool)
        if answer.notice:  # A new package may change what a start tells.
            starts = True
    # Without an index, there may still be a warning that has waited for this event.
    if event.takes_context and (index or event.edits or event.commands):
        from hardwon.hook.tell import tell

        answer.context = tell(layout, index, spool, event, paths, starts=starts)
    return answer


def _waiting_for_review(layout: Layout, index: Index, event: Event) -> str:
    """Said once, as a person opens a session."""
    if event.parent or event.context_lost:
        return ""
    from hardwon.store.waiting import count_waiting

    waiting = count_waiting(layout, index)
    if not waiting:
        return ""
    return f"hardwon: {counted(waiting, 'item')} to review. Run `hardwon review`."


def _upkeep_at_start(layout: Layout, index: Index, event: Event) -> None:
    _check_large_shelf(layout, index)
    if index.settings["profile.repo_map"] and not event.parent:
        from hardwon.hook.upkeep.repo_map import keep_map_fresh

        keep_map_fresh(layout)


def _check_large_shelf(layout: Layout, index: Index | None) -> None:
    if index and index.summary["crowded"]:
        from hardwon.sync.large_shelf import check_when_due

        check_when_due(layout)


def _could_write_anything(event: Event) -> bool:
    """Unlike an edit, which says what it writes."""
    return bool(event.commands) or (event.may_write and not event.edits)


def _note_writes(layout: Layout, spool: Spool, event: Event) -> list[Move]:
    """After a tool: what the turn's stop must know of it. Returns what it committed."""
    commits = []
    if event.may_write and _could_write_anything(event):
        from hardwon.hook.turn.calls import after_call

        commits = after_call(layout, event)
    elif event.may_write and not event.failed:
        from hardwon.hook.turn.edits import note_unjudged

        note_unjudged(layout, spool, event)
    if (event.edits or event.commands) and spool.events("allowed"):
        from hardwon.hook.protection.paths import after_allowed

        after_allowed(layout, spool, event)
    return commits


def _note_for_duties(layout: Layout, index: Index | None, spool: Spool, event: Event) -> str:
    """After a tool. Returns what is due at the stop, for a client that cannot be sent back there."""
    if not event.edits and not event.commands:
        return ""
    from hardwon.hook.duties.results import note_result

    if not note_result(layout, index, event) or event.takes_send_back or not event.takes_context:
        return ""
    from hardwon.hook.duties.judging import tell_ahead

    return tell_ahead(layout, spool, index or _index(layout, event, [], QUICK), event)


def _note_event(layout: Layout, spool: Spool, event: Event, beginning: Beginning | None = None) -> None:
    _note_attempt(layout, spool, event)
    if beginning:
        beginning.note(spool)
    if spool.busy:
        message = "Another process held the attempt's spool, so a lesson may arrive twice."
        spool.append("hook-error", cause="locked", message=message, agent=event.agent)
    if event.context_lost or event.name == "compacted":
        spool.append("compacted")
    if event.name in ("stop", "end"):
        spool.append("stop", final=event.name == "end" or None)
    landed = inside(layout, event, [edit.target for edit in event.edits])
    if landed and not event.failed:
        spool.append("landed", paths=landed)


def _note_attempt(layout: Layout, spool: Spool, event: Event) -> None:
    """Clients name the model and the transcript only on some events, so facts are added as they come."""
    if not event.attempt:
        return
    facts: Attempt = {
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
        spool.append_unchecked("attempt", **news)
