"""The reason on a waiver becomes a proposal."""

from __future__ import annotations

from hardwon.core.actor import Actor
from hardwon.lessons import authoring
from hardwon.store.index.entries import shelved_entries
from hardwon.store.layout import Layout
from hardwon.sync.run import open_workspace


def propose_exception(layout: Layout, attempt: str, lesson: str, path: str, reason: str) -> str:
    """Trying a refused edit again proposes nothing new."""
    fields = {
        "text": f"[{lesson}] does not hold {f'in {path}' if path else 'for every command'}: {reason}",
        "paths": [path],
        "source": f"waiver:{lesson}",
    }
    actor = Actor(attempt or "an agent", is_agent=True, attempt=attempt or None)
    workspace = open_workspace(layout.root)
    version = authoring.checked(fields, "new")[0].version
    known = (entry.lesson for entry in shelved_entries(workspace.index) if entry.status != "expired")
    same = next((lesson for lesson in known if lesson.version == version), None)
    return (same or authoring.add(workspace, actor, fields).entry.lesson).id
