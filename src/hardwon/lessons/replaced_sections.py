"""What admitting an import takes out of delivery: the piece of an instruction file that its `imported` key names.

A version does not cover that key, so a decision names a stamp. See `stamps.py`.
"""

from __future__ import annotations

from collections import defaultdict

from hardwon.core.lesson import Lesson
from hardwon.lessons.decided import Replaced
from hardwon.store.index.entries import all_entries
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.pieces import IMPORTED, split_pieces


def replaced_by(workspace: Workspace, lesson: Lesson) -> list[Replaced]:
    key = imported_key(lesson)
    return pieces_by_key(workspace).get(key, []) if key else []


def pieces_by_key(workspace: Workspace) -> dict[str, list[Replaced]]:
    """It parses every section, so a page keeps the result."""
    found = defaultdict(list)
    for entry in all_entries(workspace.index):
        if entry.status == "synced" and entry.lesson.kind != "skill":
            for piece in split_pieces(entry.lesson):
                found[piece.key].append(Replaced(entry.lesson, piece.text))
    return dict(found)


def imported_key(lesson: Lesson) -> str | None:
    """A workflow's lesson reaches only some agents, so it replaces nothing."""
    return None if lesson.workflow else lesson.note(IMPORTED)
