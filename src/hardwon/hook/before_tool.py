"""Judges what an agent is about to do.

A call is refused if it touches what is off limits to agents, touches a protected path, or trips a `block` guard.
A `warn` guard lets it through with a warning.
"""

from __future__ import annotations

from hardwon.agents.event import MAX_COMMAND_CHARS, Answer
from hardwon.hook.paths import inside
from hardwon.hook.protection.off_limits import off_limits
from hardwon.hook.repositories import answers_for
from hardwon.hook.upkeep.index import current_index
from hardwon.sync.freshness import QUICK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.guards.active import ActiveGuard, Hit, Verdict
    from hardwon.guards.duties import Step
    from hardwon.hook.duties.judging import JudgedDuties
    from hardwon.hook.turn.edits import JudgedEdit
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool


class _JudgedCommand:
    def __init__(self, line: str, verdict: Verdict, places: list[str]) -> None:
        self.line = line
        self.verdict = verdict
        self.places = places  # For each guard with paths, one place that put the command in its scope.


def before_tool(layout: Layout, spool: Spool, event: Event) -> Answer:
    if not event.takes_context and spool.events("held"):
        from hardwon.hook.pending_warning import drop

        drop(spool, event)
    if reason := off_limits(layout, event):
        spool.append("refused", cause="off limits")
        return _refused(layout, spool, reason, "off limits")
    paths = inside(layout, event, [path for edit in event.edits for path in (edit.target, edit.path)])
    if not paths and not event.commands:
        return Answer()

    index = current_index(layout, event, paths, QUICK)
    edits: list[JudgedEdit] = []
    if paths:
        from hardwon.hook.judge_edits import judge_edits

        edits = judge_edits(layout, index, event)
    commands = _judge_commands(layout, index, event)
    hits = [hit for edit in edits if edit.verdict for hit in edit.verdict.hits]
    hits += [hit for command in commands for hit in command.verdict.hits]
    steps, duties = _judge_duties(layout, index, event)
    if duties:
        hits += duties.objections
    _settle_waivers(layout, event, hits)
    standing = [hit for hit in hits if not hit.waived]
    denied = any(hit.active.guard.mode == "block" for hit in standing)

    advice = None
    if index.settings["protect.globs"] or _path_guards_may_apply(index, event, paths):
        from hardwon.hook.protection.judge import judge_paths

        on_paths = judge_paths(layout, spool, index, event, denied=denied)
        if on_paths.refusal:
            return _refused(layout, spool, on_paths.refusal, "protected")
        standing += on_paths.to_tell
        advice = on_paths.advice
        denied = denied or advice is not None

    for edit in edits:
        _record_edit(layout, spool, index, event, edit, denied=denied)
    for command in commands:
        _record_command(spool, index, event, command, denied=denied)
    if duties:
        duties.record(spool, index, event, "edit", denied=denied)
    if steps is not None and not denied:
        from hardwon.hook.duties.plans import note_planned

        note_planned(layout, event, steps)
    if not standing:
        return Answer()
    return _object(layout, spool, index, event, standing, denied=denied, advice=advice)


def _judge_duties(
    layout: Layout, index: Index, event: Event
) -> tuple[list[Step] | None, JudgedDuties | None]:
    """A shell call's steps, if there are duties, and those that are due if it commits or pushes."""
    if not event.commands or not index.has_duties():
        return None, None
    from hardwon.hook.duties.plans import steps_of_call

    steps = steps_of_call(layout, index, event)
    if not any(step.kind in ("commit", "push") for step in steps):
        return steps, None
    from hardwon.hook.duties.judging import judge_call

    return steps, judge_call(layout, index, event, steps)


def _path_guards_may_apply(index: Index, event: Event, edited: list[str]) -> bool:
    if event.commands:  # What they write is known only once they are parsed.
        return bool(index.guard_rows(of_type="path"))
    return any(index.guard_rows(path, of_type="path") for path in edited)


def _settle_waivers(layout: Layout, event: Event, hits: list[Hit]) -> None:
    """A waiver that needs a person stops counting here, and goes to the inbox."""
    if all(hit.waiver is None for hit in hits):
        return
    from hardwon.guards.waivers import hold_for_a_person
    from hardwon.hook.corrections import note_waivers

    hold_for_a_person(layout, hits, by_agent=True, attempt=event.attempt or None)
    note_waivers(layout, event, hits)


def _record_edit(
    layout: Layout, spool: Spool, index: Index, event: Event, edit: JudgedEdit, *, denied: bool
) -> None:
    from hardwon.guards.receipts import guard_ran
    from hardwon.hook.turn.edits import MOST_HASHES, note_edit

    if edit.verdict:
        fields = guard_ran(index, "edit", edit.path, edit.verdict)
        if rows := index.rows_with_an_occasion():
            from hardwon.guards.occasions import met_by_edit

            fields["occasions"] = met_by_edit(index, rows, edit.path, edit.before, edit.after)
        spool.append("guard-ran", **fields, denied=denied or None, model=event.model)
    if not denied:
        spool.append("write", path=edit.path, lines="".join(edit.hashes[:MOST_HASHES]))
        note_edit(layout, event, edit)


def _record_command(
    spool: Spool, index: Index, event: Event, command: _JudgedCommand, *, denied: bool
) -> None:
    from hardwon.guards.receipts import guard_ran

    fields = guard_ran(index, "edit", None, command.verdict)
    if rows := index.rows_with_an_occasion():
        from hardwon.guards.occasions import met_by_command

        fields["occasions"] = met_by_command(index, rows, command.line)
    spool.append("guard-ran", **fields, places=command.places, denied=denied or None, model=event.model)


def _object(
    layout: Layout,
    spool: Spool,
    index: Index,
    event: Event,
    hits: list[Hit],
    *,
    denied: bool,
    advice: str | None = None,
) -> Answer:
    from hardwon.delivery.objection import objection, opening_for
    from hardwon.delivery.telling import record_told

    blocks_first = sorted(hits, key=lambda hit: hit.active.guard.mode != "block")
    if all(hit.active.guard.is_duty for hit in hits):
        from hardwon.delivery import duty_notice

        opening = duty_notice.REFUSED if denied else duty_notice.WARNED
        manifest = duty_notice.duty_notice(index, blocks_first, opening)
    else:
        manifest = objection(index, blocks_first, opening_for(hits, denied=denied), advice)
    if any(hit.active.guard.is_duty for hit in hits):
        from hardwon.hook.duties.judging import note_told

        note_told(layout, event, manifest)
    if not denied and not event.takes_context:
        from hardwon.hook.pending_warning import hold

        hold(layout, spool, event, manifest)
        return Answer()
    record_told(layout, spool, manifest, "guard", event.model)
    return Answer(deny=manifest.text) if denied else Answer(context=manifest.text)


def _refused(layout: Layout, spool: Spool, reason: str, occasion: str) -> Answer:
    from hardwon.delivery.telling import record_said

    record_said(layout, spool, reason, occasion)
    return Answer(deny=reason)


def _judge_commands(layout: Layout, index: Index, event: Event) -> list[_JudgedCommand]:
    """Those that some guard covers."""
    if not event.commands:
        return []
    from hardwon.guards.active import guards_of_type

    guards = guards_of_type(index, "command")
    if not guards:
        return []
    judged = (_judge_command(layout, event, guards, line) for line in event.commands)
    return [command for command in judged if command]


def _judge_command(
    layout: Layout, event: Event, guards: list[ActiveGuard], line: str
) -> _JudgedCommand | None:
    from hardwon.core.shell import commands
    from hardwon.guards.commands import judge_command

    start = line[:MAX_COMMAND_CHARS]
    places = [""]  # The repository's root.
    if any(active.globs for active in guards):
        folders = (command.folder or "." for command in commands.commands(start))
        places += inside(layout, event, [*folders, *commands.named_paths(start)])
    verdict = judge_command(
        guards, start, places, lambda command: answers_for(layout, event.cwd, command.folder)
    )
    if not verdict:
        return None
    if len(line) > len(start):
        from hardwon.guards.judge import unjudged

        verdict.add(unjudged(guards, f"only the first {MAX_COMMAND_CHARS:,} characters were looked at"))
    return _JudgedCommand(start, verdict, _places_to_record(guards, places))


def _places_to_record(guards: list[ActiveGuard], places: list[str]) -> list[str]:
    """A command's words can hold a secret, so no more of them is stored than the count needs."""
    from hardwon.core.paths import applies

    needed: set[str] = set()
    for active in guards:
        if active.globs:
            covered = [place for place in places if applies(active.globs, place)]
            needed.update(covered[:1])
    if not any(needed):
        return sorted(needed)
    from hardwon.core.secrets.redact import redact

    return [redact(place) for place in sorted(needed)]
