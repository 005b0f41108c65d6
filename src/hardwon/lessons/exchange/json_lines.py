"""Lessons as JSON Lines, out and in."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.core.lesson import Lesson, Scope
from hardwon.core.lesson_fields import ID
from hardwon.core.secrets.records import without_secrets
from hardwon.lessons.authoring import checked, provenance, save
from hardwon.lessons.rule_ties import with_rules_noted
from hardwon.store.index.entries import shelved_entries
from hardwon.store.shelf import stored_fields
from hardwon.store.workspace import Workspace
from hardwon.system import files

MAX_IMPORT_BYTES = 40 * 1024 * 1024
# Derived here, so nothing that a file claims of them counts.
_DERIVED = (
    "title",
    "status",
    "version",
    "labels",
    "stale",
    "scope",
    "source_path",
    "line",
    "package",
    "source_rule",
)
_FOR_THE_TRIAL = ("also_bad", "also_good")  # More examples, which only `try` reads.
_HOLD_A_NAME = ("proposed", "admitted")


@dataclass(frozen=True, slots=True)
class Incoming:
    where: str  # File and line, for messages.
    fields: dict[str, Any]
    scope: Scope | None = None  # Overrides the one that was asked for.


@dataclass(slots=True)
class ImportPlan:
    new: list[Lesson]
    known: int
    redacted: int
    revised: list[Lesson] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def include(self, other: ImportPlan) -> None:
        self.new += other.new
        self.known += other.known
        self.redacted += other.redacted


def exported(entry: Entry) -> dict[str, Any]:
    lesson = without_secrets(entry.lesson)  # A committed section is in the index as it was written.
    return stored_fields(lesson) | {"paths": list(lesson.paths), "status": entry.status}


def write_export(path: str, lines: str) -> None:
    """Replaces only an empty file or an earlier export."""
    try:
        earlier = json_lines(path, files.read_text(path, MAX_IMPORT_BYTES))
        is_ours = all({"id", "text", "status"} <= each.fields.keys() for each in earlier)
    except FileNotFoundError:
        is_ours = True
    except HardwonError:
        is_ours = False
    if not is_ours:
        raise RefusedError(f"{path} is there, and is no export of hardwon's.", "Name another file.")
    files.write_atomically(path, lines.encode())


def json_lines(name: str, text: str) -> Iterator[Incoming]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line) if line.count("[") + line.count("{") < 10_000 else None
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise HardwonError(
                f"{name}, line {number}, is not a JSON object. Nothing was imported.",
                'Give one lesson a line, such as {"text": "..."}.',
            )
        yield Incoming(f"{name}, line {number}", fields)


def plan_import(
    workspace: Workspace, actor: Actor, incoming: Sequence[Incoming], scope: Scope = "repo"
) -> ImportPlan:
    """Checks every lesson before any is written. What is here already, in any status, is not added again."""
    present = [entry.lesson for entry in shelved_entries(workspace.index)]
    # A user's own lesson does nothing for their team, so it does not stand in for a shared one.
    versions = {lesson.version for lesson in present if lesson.scope != "user" or scope == "user"}
    taken = {lesson.id for lesson in present}
    names = {_name(it.lesson) for it in shelved_entries(workspace.index) if it.status in _HOLD_A_NAME}
    defaults = provenance(workspace, actor)
    incoming = [each for each in incoming if not is_declined(each)]
    new, redactions = [], 0
    for each, new_id in zip(incoming, ids_in_order(len(incoming)), strict=True):
        fields = {
            name: value
            for name, value in each.fields.items()
            if name not in (*_DERIVED, *_FOR_THE_TRIAL) and value is not None
        }
        id = str(fields.get("id", ""))
        try:
            lesson, redacted = checked(
                defaults | fields, id if ID.fullmatch(id) and id not in taken else new_id
            )
        except HardwonError as error:
            raise type(error)(f"{each.where}: {error.problem} Nothing was imported.", error.advice) from None
        except RecursionError:
            raise HardwonError(
                f"{each.where} nests too deeply. Nothing was imported.", "Flatten it."
            ) from None
        if lesson.version not in versions:
            if lesson.name and _name(replace(lesson, scope=scope)) in names:
                raise RefusedError(
                    f"{each.where}: the name `{lesson.name}` is taken in that scope. Nothing was imported.",
                    NextAction(
                        "Give it another, or change the one that is here with `hardwon update`.",
                        page="Give it another, or edit the one that is here.",
                    ),
                )
            names.add(_name(replace(lesson, scope=scope)))
            new.append(replace(lesson, scope=scope))
            versions.add(lesson.version)
            taken.add(lesson.id)
            redactions += redacted
    return ImportPlan(with_rules_noted(workspace, new), len(incoming) - len(new), redactions)


def is_declined(line: Incoming) -> bool:
    """Among drafts, a line that says why a rule gets no guard. It makes no lesson."""
    return "rule" in line.fields and bool(line.fields.get("declined"))


def ids_in_order(count: int) -> list[str]:
    """What one import makes has one time, so lists order it by id. These keep it in the order of its file."""
    return sorted(files.random_id() for _ in range(count))


def _name(lesson: Lesson) -> tuple[object, ...]:
    return lesson.name, lesson.kind == "skill", lesson.scope.replace("workflow", "repo"), lesson.workflow


def apply_import(workspace: Workspace, plan: ImportPlan) -> list[str]:
    lessons = plan.new + plan.revised
    save(workspace, lessons)
    return [lesson.id for lesson in lessons]
