"""Finds changes that remove or disable our hook in a client's settings."""

from __future__ import annotations

import os

from hardwon.agents import registry
from hardwon.agents.settings.hook_removal import hook_removal, settings_files
from hardwon.core.errors import HardwonError
from hardwon.core.text import source_text
from hardwon.store.layout import Layout
from hardwon.system import files
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.changes import Span, blobs_under, touched_under
from hardwon.system.git.run import git, split_paths


def lost_hooks(layout: Layout, span: Span) -> dict[str, str]:
    """The problem with each settings file in which the span removes or disables our hook."""
    paths = [path for path in settings_files() if not os.path.isabs(path)]
    changed = touched_under(layout.root, layout.git_dir, span, *paths)
    if not span.new:  # A file that git ignores is one person's own, and no part of the change.
        changed += split_paths(
            git(layout.root, "ls-files", "-z", "--others", "--exclude-standard", "--", *paths)
        )
    if not changed:
        return {}
    old = _texts_in_git(layout, span.old, paths)
    hooks = {name: old.get(registry.client(name).HOOKS, "") for name in registry.NAMES}
    wired = [name for name, text in hooks.items() if registry.HOOK_PROGRAM in text]
    new = _texts_in_git(layout, span.new, changed) if span.new else _texts_in_work_tree(layout, changed)
    problems = {}
    for path in sorted(changed):
        if loss := hook_removal(path, old.get(path, ""), new.get(path, ""), wired):
            problems[path] = f"The change {loss}. If that is not meant, restore the file with git."
    return problems


def _texts_in_git(layout: Layout, side: str, paths: list[str]) -> dict[str, str]:
    listed = blobs_under(layout.root, layout.git_dir, side, *paths)
    with Blobs(layout.root) as blobs:
        return {
            path: source_text(blobs.read(blob, registry.MAX_SETTINGS_BYTES) or b"") or ""
            for path, blob in listed.items()
        }


def _texts_in_work_tree(layout: Layout, paths: list[str]) -> dict[str, str]:
    texts = {}
    for path in paths:
        try:
            data = files.read_bytes(os.path.join(layout.root, path), registry.MAX_SETTINGS_BYTES)
        except (HardwonError, OSError):
            continue
        texts[path] = source_text(data) or ""
    return texts
