"""Lessons that come up in the middle of an attempt: `remember:` and the reason on a waiver."""

from __future__ import annotations

from typing import Any

from hardwon.core.actor import Actor
from hardwon.lessons import authoring
from hardwon.store.index.entries import shelved_entries
from hardwon.store.layout import Layout
from hardwon.sync.run import open_workspace
from hardwon.system.git import facts


def remember(layout: Layout, attempt: str, text: str) -> str:
    """Returns the id of the proposal."""
    return _propose(
        layout, Actor(facts.person(layout.root), attempt=attempt), {"text": text, "source": "remember"}
    )


def propose_exception(layout: Layout, attempt: str, lesson: str, path: str, reason: str) -> str:
    fields = {
        "text": f"[{lesson}] does not hold {f'in {path}' if path else 'for every command'}: {reason}",
        "paths": [path],
        "source": f"waiver:{lesson}",
    }
    return _propose(layout, Actor(attempt or "an agent", is_agent=True, attempt=attempt or None), fields)


def _propose(layout: Layout, actor: Actor, fields: dict[str, Any]) -> str:
    """Saying it again, or trying a refused edit again, proposes nothing new."""
    workspace = open_workspace(layout.root)
    version = authoring.checked(fields, "new")[0].version
    known = (entry.lesson for entry in shelved_entries(workspace.index) if entry.status != "expired")
    same = next((lesson for lesson in known if lesson.version == version), None)
    return (same or authoring.add(workspace, actor, fields).entry.lesson).id
