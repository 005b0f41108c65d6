"""Gets decisions into a commit: a clone has only those that are committed."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hardwon.core.review import Review
from hardwon.store.layout import FOLDER, Layout
from hardwon.system import files
from hardwon.system.git.run import ask

_TAKE_BACK = (
    b"# A lesson is in force only where its reviews are: no pattern above may hide them.\n!*\n*.tmp\n"
)


def keep_tracked(layout: Layout, reviews: Sequence[Review]) -> None:
    """A pattern such as `*.json` must not hide reviews. Someone who ignores the whole folder means to."""
    own = os.path.join(layout.shelf, ".gitignore")
    if not reviews or os.path.lexists(own):
        return
    id = reviews[0].content.id
    paths = (FOLDER, f"{FOLDER}/reviews/{id}/{reviews[0].id}.json", f"{FOLDER}/lessons/{id}.md")
    ignored = (ask(layout.root, "check-ignore", "--", *paths, f"{FOLDER}/any") or "").split("\n")
    if ignored[0] and FOLDER not in ignored and f"{FOLDER}/any" not in ignored:
        files.write_atomically(own, _TAKE_BACK)


def commit_reminder(layout: Layout) -> list[str]:
    """One line if a review or a setting is not committed, or none."""
    decisions = (f"{FOLDER}/reviews", f"{FOLDER}/config.toml")
    root = layout.parts.source_tree
    if root is None or not ask(root, "status", "--porcelain", "-unormal", "--", *decisions):
        return []
    return [f"Commit {FOLDER}/, so that other clones and CI get this too."]
