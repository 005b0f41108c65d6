"""Judges what an agent is about to do."""

from __future__ import annotations

import os

from hardwon.agents.event import Answer
from hardwon.core.changes import added_hashes, replaced_text
from hardwon.core.errors import HardwonError
from hardwon.core.text import source_text
from hardwon.guards.active import Verdict, guards_of_type, guards_on
from hardwon.guards.judge import MAX_FILE_BYTES, TOO_LARGE, judge, unjudged
from hardwon.guards.receipts import guard_ran
from hardwon.hook.paths import MAX_COMMAND_CHARS, inside
from hardwon.hook.protection.off_limits import off_limits
from hardwon.hook.repositories import answers_for
from hardwon.hook.turn.edits import MOST_HASHES, JudgedEdit, note_edit
from hardwon.hook.upkeep.index import current_index
from hardwon.sync.freshness import QUICK
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Edit, Event
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool


def before_tool(layout: Layout, spool: Spool, event: Event) -> Answer:
    if not event.takes_context and spool.events("held"):
        from hardwon.hook.pending_warning import drop

        drop(spool, event)
    if reason := off_limits(layout, event):
        spool.append("refused", cause="off limits")
        return _refused(layout, spool, reason, "off limits")
    edits = [(path, edit) for edit in event.edits for path in inside(layout, event, [edit.target])]
    if not edits and not event.commands:
        return Answer()
    index = current_index(layout, event, [path for path, _ in edits], QUICK)
    judged_edits = [_judge(layout, index, event, path, edit) for path, edit in edits]
    if any(edit.verdict and edit.verdict.hits for edit in judged_edits):
        from hardwon.hook.turn.moved_code import drop_moved

        drop_moved(layout, event, judged_edits)
    judged = [(edit.path, edit.verdict, edit.hashes) for edit in judged_edits]
    judged += [("", *_judge_command(layout, index, event, line)) for line in event.commands]
    hits = [hit for _, verdict, _ in judged if verdict for hit in verdict.hits]
    if any(hit.waiver is not None for hit in hits):
        from hardwon.guards.waivers import hold_for_a_person
        from hardwon.hook.corrections import note_waivers

        hold_for_a_person(layout, hits, by_agent=True, attempt=event.attempt or None)
        note_waivers(layout, event, hits)
    standing = sorted(
        (hit for hit in hits if not hit.waived), key=lambda hit: hit.active.guard.mode != "block"
    )
    denied = bool(standing) and standing[0].active.guard.mode == "block"
    if protected := index.settings.get("protect.globs"):
        from hardwon.hook.protection.paths import refusal

        if reason := refusal(layout, spool, event, protected, spend=not denied):
            return _refused(layout, spool, reason, "protected")
    for path, verdict, detail in judged:  # An edit's line hashes, or a command's places.
        if verdict:
            fields = guard_ran(index, "edit", path or None, verdict)
            places = None if path else detail
            spool.append("guard-ran", **fields, places=places, denied=denied or None, model=event.model)
        if path and not denied:
            spool.append("write", path=path, lines="".join(detail[:MOST_HASHES]))
    for judged_edit in () if denied else judged_edits:
        note_edit(layout, event, judged_edit)
    if not standing:
        return Answer()

    from hardwon.delivery.objection import REFUSED, WARNED, objection
    from hardwon.delivery.telling import record_told

    manifest = objection(index, standing, REFUSED if denied else WARNED)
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


def _judge(layout: Layout, index: Index, event: Event, path: str, edit: Edit) -> JudgedEdit:
    try:
        on_disk = source_text(files.read_bytes(os.path.join(event.cwd, edit.path), MAX_FILE_BYTES)) or ""
    except (OSError, ValueError):
        on_disk = ""
    except HardwonError:
        covering, guards = guards_on(index, path, None)
        return JudgedEdit(path, unjudged(guards, TOO_LARGE) if covering else None)
    before, after = edit.sides(on_disk)
    replaced = replaced_text(before, after).casefold()
    covering, armed = guards_on(index, path, f"{after}\n{replaced}")
    moved_from = None if edit.target == edit.path else "".join(inside(layout, event, [edit.path]))
    judged = JudgedEdit(
        path, judge(armed, path, before, after, moved_from) if covering else None, before, after
    )
    judged.hashes = added_hashes(before, after) if len(after) <= MAX_FILE_BYTES else []
    judged.could_remove = [active for active in armed if replaced and active.could_match(replaced)]
    return judged


def _judge_command(layout: Layout, index: Index, event: Event, line: str) -> tuple[Verdict | None, list[str]]:
    """The verdict, and for each guard with paths, one place that put the command in its scope."""
    guards = guards_of_type(index, "command")
    if not guards:
        return None, []
    from hardwon.core.paths import applies
    from hardwon.core.shell import commands
    from hardwon.guards.commands import judge_command

    start, places = line[:MAX_COMMAND_CHARS], [""]
    if any(active.globs for active in guards):
        folders = (command.folder or "." for command in commands.commands(start))
        places += inside(layout, event, [*folders, *commands.named_paths(start)])
    verdict = judge_command(
        guards, start, places, lambda command: answers_for(layout, event.cwd, command.folder)
    )
    if verdict and len(line) > len(start):
        verdict.add(unjudged(guards, f"only the first {MAX_COMMAND_CHARS:,} characters were looked at"))
    # A command's words can hold a secret, so no more of them is kept than the count needs.
    covered = ([at for at in places if applies(active.globs, at)] for active in guards if active.globs)
    kept = sorted({each[0] for each in covered if each})
    if any(kept):
        from hardwon.core.secrets.redact import redact

        kept = [redact(place) for place in kept]
    return verdict, kept
