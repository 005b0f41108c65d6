"""Which of hardwon's files a clone would not get yet."""

from __future__ import annotations

import os
import shlex

from hardwon.agents.settings.install import wired_files
from hardwon.store.layout import FOLDER, Layout
from hardwon.system.git.run import ask


def commit_command(layout: Layout) -> str | None:
    """It works from any folder of the work tree. None if all is committed."""
    root = layout.parts.source_tree
    if root is None:
        return None
    changed = [
        path
        for path in (FOLDER, *wired_files(layout))
        if ask(root, "status", "--porcelain", "-unormal", "--", f":(literal){path}")
    ]
    if not changed:
        return None
    git = ["git"] if os.path.realpath(".") == os.path.realpath(root) else ["git", "-C", root]
    return f"{shlex.join([*git, 'add', *changed])} && {shlex.join([*git, 'commit'])}"
