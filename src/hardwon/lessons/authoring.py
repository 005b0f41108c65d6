"""Writes lessons. Whatever is written here is only proposed, or a pending revision."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.core.guard import OPTIONS
from hardwon.core.lesson import Lesson, Scope
from hardwon.core.lesson_fields import lesson_from, refuse_unknown_guard_keys
from hardwon.core.paths import is_literal
from hardwon.core.secrets.records import without_secrets
from hardwon.guards.diagnosis import prove_or_explain
from hardwon.lessons.rule_ties import with_rules_noted
from hardwon.search.similar import near_duplicates
from hardwon.store.index.entries import shelved_entries
from hardwon.store.journal import together
from hardwon.store.setup import ensure_config
from hardwon.store.shelf import refuse_if_packaged, stored_fields
from hardwon.store.workspace import Workspace
from hardwon.sync.run import refresh
from hardwon.system import files
from hardwon.system.git import facts


@dataclass(frozen=True, slots=True)
class Written:
    entry: Entry
    redacted: bool
    similar: list[Entry]
    changed: bool = True


def add(workspace: Workspace, actor: Actor, fields: Mapping[str, Any], *, scope: Scope = "repo") -> Written:
    """`fields` are those of a lesson file, with paths from the repository's root."""
    lesson, redacted = checked({**provenance(workspace, actor), **fields}, files.random_id())
    check_name(workspace, lesson, scope)
    check_watches(workspace, lesson.watch)
    (lesson,) = with_rules_noted(workspace, [lesson])
    rule = lesson.note("rule")
    if rule:  # The index knows which sections hold a rule only once a lesson is tied.
        save(workspace, [lesson], scope)
        similar = near_duplicates(workspace, lesson.text, rule=rule)
    else:
        similar = near_duplicates(workspace, lesson.text)
        save(workspace, [lesson], scope)
    return Written(workspace.find(lesson.id), redacted, similar)


def update(workspace: Workspace, id: str, changes: Mapping[str, Any], *, by_agent: bool = False) -> Written:
    """Fields that are given replace the old ones; a guard's are merged. None clears one."""
    entry = workspace.find(id)
    refuse_if_packaged(entry.lesson)
    current = _in_its_file(workspace, entry) or entry.lesson
    if entry.status == "expired":
        raise RefusedError(
            f"{current.id} has expired.",
            NextAction(
                f"Run `hardwon review repropose {current.id}`.", page="Propose it again, on its page."
            ),
        )
    fields = stored_fields(current)
    merged = fields | dict(changes)
    if changes.get("guard") and current.guard:
        merged["guard"] = _merged_guard(current.guard.to_dict(), current.guard.type, changes["guard"])
    lesson, redacted = checked(merged, current.id)
    if (lesson.kind == "skill") != (current.kind == "skill"):
        raise RefusedError("A skill and a lesson cannot turn into each other.", "Add a new one.")
    check_name(workspace, lesson, current.scope)
    check_watches(workspace, [each for each in lesson.watch if each not in current.watch])
    changed = stored_fields(lesson) != fields or entry.pending == "deleted"
    if by_agent and entry.status == "admitted" and lesson.version != current.version:
        _note_agents_revision(workspace, entry, current, lesson)
    if changed:
        save(workspace, [lesson], current.scope)
    similar = (
        near_duplicates(workspace, lesson.text, rule=lesson.note("rule"))
        if lesson.text != current.text
        else []
    )
    others = [each for each in similar if each.lesson.id != lesson.id]
    return Written(workspace.find(lesson.id), redacted, others, changed)


def written_lesson(workspace: Workspace, entry: Entry) -> Lesson | None:
    """What the lesson's file says now, which may not be what is in force."""
    written = _in_its_file(workspace, entry)
    return written and without_secrets(written)


def _in_its_file(workspace: Workspace, entry: Entry) -> Lesson | None:
    """With any secret that was typed there, so that an update can take it out."""
    lesson = entry.lesson
    if entry.status in ("synced", "retracted"):
        raise RefusedError(
            f"{lesson.id} is a section of an instruction file, which hardwon never changes.",
            f"Edit {lesson.source_path} at line {lesson.line}.",
        )
    return workspace.shelf_of(lesson).read(lesson.id)


def checked(fields: Mapping[str, Any], id: str) -> tuple[Lesson, bool]:
    """A valid lesson with no secrets and a guard that works, and whether anything was redacted."""
    refuse_unknown_guard_keys(fields.get("guard"))
    given = lesson_from(fields, id=id)
    lesson = without_secrets(given)
    if lesson.guard:
        prove_or_explain(lesson.guard)
    return lesson, lesson != given


def provenance(workspace: Workspace, actor: Actor) -> dict[str, Any]:
    source_tree = workspace.layout.parts.source_tree
    branch = facts.branch(source_tree) if source_tree else None
    return {"author": actor.name, "attempt": actor.attempt, "branch": branch, "created": files.now()}


def save(workspace: Workspace, lessons: Iterable[Lesson], scope: Scope | None = None) -> None:
    """All or none. Without a scope, each goes to its own."""
    with together(workspace.layout) as batch:
        written = [workspace.shelf(scope or lesson.scope).write(lesson, batch) for lesson in lessons]
        if any(lesson.scope in ("repo", "workflow") for lesson in written):
            ensure_config(workspace.layout)
    refresh(workspace)


def rooted(workspace: Workspace, globs: Iterable[str]) -> list[str]:
    """Paths and globs as typed in some folder, written from the root."""
    here = workspace.relative(".")
    found = []
    for glob in globs:
        sign, glob = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
        if here and "/" not in glob and not is_literal(glob):
            glob = f"**/{glob}"
        below = "/**" if glob.endswith("*/") else ""
        found.append(sign + (workspace.relative(glob + below) or "**"))
    return found


def rooted_watches(workspace: Workspace, watches: Iterable[str]) -> list[str]:
    """As typed in some folder, written from the root."""
    found = []
    for written in watches:
        path, colons, symbol = written.partition("::")
        is_version = written.startswith(("dep:", "platform:"))
        found.append(written if is_version else rooted(workspace, [path])[0] + colons + symbol)
    return found


def check_watches(workspace: Workspace, watches: Sequence[str]) -> None:
    if watches:
        from hardwon.staleness.watches import unresolved

        for error in unresolved(workspace.layout, watches).values():
            raise error


def _note_agents_revision(workspace: Workspace, entry: Entry, current: Lesson, revised: Lesson) -> None:
    """A pending revision exists only in the lesson's file, so an agent may overwrite none but an agent's."""
    memo = os.path.join(workspace.layout.shared, "agents-revisions.json")
    known = files.read_state(memo)
    if entry.pending == "edited" and known.get(current.id) != current.version:
        raise RefusedError(
            f"{current.id} has a person's revision waiting, which this would overwrite.",
            "Ask them to decide it with `hardwon review` first.",
        )
    with suppress(OSError):
        files.write_state(memo, known | {current.id: revised.version})


def _merged_guard(old: dict[str, Any], old_type: str, new: Mapping[str, Any]) -> dict[str, Any]:
    if new.keys() - {"language", "bad", "good", "mode", *OPTIONS, old_type}:  # Another type of guard.
        old = {key: value for key, value in old.items() if key not in (old_type, "language", *OPTIONS)}
    return {**old, **new}


def check_name(workspace: Workspace, lesson: Lesson, scope: Scope) -> None:
    if scope == "workflow" and not lesson.workflow:
        raise HardwonError(
            "The workflow scope needs a workflow.",
            NextAction("Give --workflow, or set HARDWON_WORKFLOW.", page="Name the workflow."),
        )
    placed = replace(lesson, scope="workflow" if lesson.workflow and scope == "repo" else scope)

    def place(each: Lesson) -> tuple[object, ...]:
        return each.name, each.kind == "skill", each.scope, each.workflow

    for entry in shelved_entries(workspace.index) if lesson.name else ():
        other = entry.lesson
        if (
            other.id != lesson.id
            and not other.package
            and entry.status in ("proposed", "admitted")
            and place(other) == place(placed)
        ):
            raise RefusedError(
                f"{other.id} already has the name `{lesson.name}` in the {placed.scope} scope.",
                "Change that one, or choose another name.",
            )
