"""A change of scope that waits for a review.

The proposal in the new scope names the original, and the original has a `move` review that names the proposal.
Admitting the proposal expires the original only if both agree: an agent can write a proposal, but no review.
"""

from __future__ import annotations

from typing import Final

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.core.lesson import Lesson, Scope
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace

MOVED_FROM: Final = "moved_from"


def reason_for(scope: Scope, id: str) -> str:
    return f"to the {scope} scope as {id}"


def original_of(workspace: Workspace, moved: Lesson) -> Entry | None:
    """The admitted lesson that this one is to replace. One that was revised since the move is its own again."""
    id = moved.note(MOVED_FROM)
    try:
        original = workspace.find(id) if isinstance(id, str) else None
    except HardwonError:
        return None
    if original is None or original.status != "admitted" or original.lesson.package:
        return None
    reviews, _ = workspace.shelf(original.lesson.scope).reviews(original.lesson.id)
    for review in reviews:
        names_it = review.decision == "move" and (review.reason or "").endswith(f" as {moved.id}")
        if names_it and review.content.version == original.lesson.version:
            return original
    return None


def refuse_if_moving(workspace: Workspace, entry: Entry) -> None:
    for other in shelved_entries(workspace.index):
        moved = other.lesson
        names_it = other.status == "proposed" and moved.note(MOVED_FROM) == entry.lesson.id
        if names_it and original_of(workspace, moved):
            raise RefusedError(
                f"{entry.lesson.id} is already moving to the {moved.scope} scope, as {moved.id}.",
                NextAction(
                    f"Decide that first, with `hardwon review admit|reject {moved.id}`.",
                    page="Decide that first, in the inbox.",
                ),
            )
