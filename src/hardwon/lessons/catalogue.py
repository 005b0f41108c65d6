"""Every lesson that the repository has or had. Those that were retracted are stored in the ledger."""

from __future__ import annotations

from hardwon.core.entry import Entry
from hardwon.core.errors import NotFoundError
from hardwon.core.lesson import Lesson
from hardwon.store.index.entries import Filters, all_entries, ids_among
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace


def list_lessons(workspace: Workspace, filters: Filters) -> list[Entry]:
    entries = [] if list(filters.statuses) == ["retracted"] else all_entries(workspace.index)
    if "retracted" in filters.statuses:
        gone = _ever_retracted(workspace)
        present = ids_among(workspace.index, [entry.lesson.id for entry in gone])
        entries += [entry for entry in gone if entry.lesson.id not in present]
    return [entry for entry in entries if filters.allow(entry)]


def find_lesson(workspace: Workspace, id: str) -> Entry:
    try:
        return workspace.find(id)
    except NotFoundError:
        found = [entry for entry in _ever_retracted(workspace) if id and entry.lesson.id.startswith(id)]
        found = [entry for entry in found if entry.lesson.id == id] or found
        if len(found) != 1:
            raise
        return found[0]


def _ever_retracted(workspace: Workspace) -> list[Entry]:
    with open_ledger(workspace.layout) as ledger:
        events = ledger.events(("retracted",))
    last = {
        each.lesson: each.data for each in events if each.data.get("worktree") == workspace.layout.worktree
    }
    return [Entry(Lesson.from_dict(data["content"]), "retracted") for data in last.values()]
