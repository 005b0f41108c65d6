"""What the pre-commit framework wants checked. It passes files, and tells the rest by its environment."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hardwon.store.layout import Layout
from hardwon.system.git import changes


@dataclass(frozen=True, slots=True)
class Choice:
    staged: bool = False
    base: str | None = None
    whole_files: frozenset[str] | None = None


def choice_of(layout: Layout, named: Sequence[str], environment: Mapping[str, str]) -> Choice:
    """`named` are from the root, where the framework runs its hooks."""
    old, new = environment.get("PRE_COMMIT_FROM_REF"), environment.get("PRE_COMMIT_TO_REF")
    if old and new:
        return Choice(base=f"{old}..{new}")
    if environment.get("GIT_INDEX_FILE"):  # Git sets it for the hooks of a commit.
        return Choice(staged=True)
    staged = changes.touched_under(
        layout.root, layout.git_dir, changes.span_of(layout.root, staged=True), "."
    )
    if set(named) <= set(staged):  # A plain `pre-commit run`.
        return Choice(staged=True)
    return Choice(whole_files=frozenset(named))  # With --all-files or --files.
