"""Plans the import of a rules file or a Fluree store, so that a second one adds only what changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, Final

from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson, Scope
from hardwon.lessons.authoring import checked, provenance, written_lesson
from hardwon.lessons.exchange.json_lines import ImportPlan, Incoming, ids_in_order
from hardwon.lessons.skills.names import free_slug
from hardwon.store.index.entries import shelved_entries
from hardwon.store.shelf import stored_fields
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.pieces import IMPORTED

_AS_IMPORTED: Final = "imported-as"  # The version that the import wrote, which shows a later edit.
_COMPARED_CHARS = 300
_ALIKE = 0.7


def plan_drafts(workspace: Workspace, actor: Actor, incoming: Sequence[Incoming], scope: Scope) -> ImportPlan:
    """A draft that cannot be made is skipped with its reason: nobody wrote these files for us."""
    entries = shelved_entries(workspace.index)
    known = {entry.lesson.note(IMPORTED) for entry in entries}
    versions = {entry.lesson.version for entry in entries}
    names = {entry.lesson.name or "" for entry in entries if entry.status in ("proposed", "admitted")}
    current = {each.fields[IMPORTED] for each in incoming}
    outdated = [
        entry
        for entry in entries
        if entry.lesson.note(IMPORTED) not in current
        and IMPORTED in entry.lesson.extra
        and entry.status != "expired"
    ]
    defaults = provenance(workspace, actor)
    plan = ImportPlan([], 0, 0)
    for each, new_id in zip(incoming, ids_in_order(len(incoming)), strict=True):
        if each.fields[IMPORTED] in known:
            plan.known += 1
            continue
        known.add(each.fields[IMPORTED])
        fields = {name: value for name, value in each.fields.items() if value is not None}
        shelf = each.scope or scope
        try:
            if earlier := _earlier(fields, [it for it in outdated if it.lesson.scope == shelf]):
                outdated.remove(earlier)
                lesson, redacted = _revised(workspace, earlier, each.fields)
            else:
                named = {"name": free_slug(fields["name"], names)} if "name" in fields else {}
                lesson, redacted = checked(defaults | fields | named, new_id)
        except HardwonError as error:
            plan.skipped.append(f"{each.where}: {error}")
            continue
        if not earlier and lesson.version in versions:
            plan.known += 1
            continue
        names.add(lesson.name or "")
        lesson = replace(lesson, scope=shelf).with_note(_AS_IMPORTED, lesson.version)
        (plan.revised if earlier else plan.new).append(lesson)
        plan.redacted += redacted
    return plan


def _earlier(fields: dict[str, Any], outdated: Sequence[Entry]) -> Entry | None:
    """What an earlier import made of the same section or memory, or of much the same words in that file."""
    source, is_skill = fields["source"], fields["kind"] == "skill"
    alike = [
        entry
        for entry in outdated
        if (entry.lesson.source or "").partition("#")[0] == source.partition("#")[0]
        and (entry.lesson.kind == "skill") == is_skill
    ]
    for entry in alike if is_skill or "#" not in source else ():  # A section has many bullets.
        # The other shelves serve many repositories, and each of those may have an AGENTS.md#testing.
        if entry.lesson.source == source and (entry.lesson.scope == "repo" or not is_skill):
            return entry
    by_text = {entry.lesson.text[:_COMPARED_CHARS]: entry for entry in alike}
    closest = get_close_matches(fields["text"][:_COMPARED_CHARS], by_text, 1, _ALIKE)
    return by_text[closest[0]] if closest else None


def _revised(workspace: Workspace, entry: Entry, fields: dict[str, Any]) -> tuple[Lesson, bool]:
    written = written_lesson(workspace, entry) or entry.lesson
    unreviewed = entry.status == "proposed" or entry.pending == "edited"
    if unreviewed and written.version != written.note(_AS_IMPORTED):
        raise HardwonError(
            f"It has changed, but so has its draft {written.id}, which was left alone.",
            "Decide or forget the draft, then import again.",
        )
    changes = {name: value for name, value in fields.items() if name not in ("name", "created", "branch")}
    return checked(stored_fields(written) | changes, written.id)
