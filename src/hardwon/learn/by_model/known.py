"""What is written already, so that a model can say `repeats` instead of drafting it again."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NotFoundError
from hardwon.core.text import shorten
from hardwon.learn.brief import Known, Way, data_line
from hardwon.learn.rules.finding import find_rules
from hardwon.store.index.entries import all_entries, shelved_entries
from hardwon.store.workspace import Workspace

_ROOM: dict[Way, int] = {"shell": 60_000, "mcp": 60_000, "reply": 12_000}  # In characters.
_TEXT_CHARS = 200


@dataclass(frozen=True, slots=True)
class Repeated:
    entry: Entry  # A lesson, or the section that holds the rule.
    rule: str | None = None


def known_for_a_brief(workspace: Workspace, way: Way, *, with_rules: bool) -> Known:
    lines = list(_lessons(workspace))
    if with_rules:
        lines += [{"id": it.key, "rule": shorten(it.text, _TEXT_CHARS)} for it in find_rules(workspace)]
    room = _ROOM[way]
    for count, line in enumerate(lines):
        room -= len(data_line(line))
        if room < 0:
            return Known(lines[:count], left_out=len(lines) - count)
    return Known(lines)


def find_repeated(workspace: Workspace, id: str) -> Repeated:
    """`id` is as the brief lists it."""
    if rule := next((rule for rule in find_rules(workspace) if rule.key == id), None):
        sections = [
            entry
            for entry in all_entries(workspace.index)
            if entry.status == "synced" and entry.lesson.source_path == rule.source_path
        ]
        if above := [entry for entry in sections if entry.lesson.line <= rule.line]:
            return Repeated(above[-1], id)
    try:
        return Repeated(workspace.find(id))
    except NotFoundError:
        raise HardwonError(
            f"No lesson or rule has the id `{shorten(id, 40)}`.",
            "Give `repeats` one `id` from the brief's list of what is known.",
        ) from None


def _lessons(workspace: Workspace) -> Iterator[Mapping[str, object]]:
    """Newest first, so that a later batch sees what the earlier ones proposed."""
    for entry in reversed(shelved_entries(workspace.index)):
        if entry.status in ("admitted", "proposed", "rejected") and entry.lesson.kind != "skill":
            yield {"id": entry.lesson.id, entry.status: shorten(entry.lesson.text, _TEXT_CHARS)}
