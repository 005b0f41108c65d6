"""Which of the surveyed instruction files are read: ignore rules, links and limits."""

from __future__ import annotations

import math
import os
import posixpath
import re
import time
from collections.abc import Collection
from dataclasses import dataclass, field

from pathspec import GitIgnoreSpec

from hardwon.core.errors import HardwonError
from hardwon.core.text import counted, well_formed
from hardwon.store.layout import Layout
from hardwon.store.settings import Settings
from hardwon.sync.instructions.file_names import (
    IGNORE_FILE,
    INSTRUCTIONS,
    LEARNINGS_FOLDER,
    served_folder,
    source_rank,
)
from hardwon.system import files
from hardwon.system.git.facts import last_commit_times

# Other people's code and build output. `!vendor/` in .hardwonignore takes one back in.
_LEFT_OUT = (
    "node_modules/", "bower_components/", "dist/", "vendor/", "site-packages/", "__pycache__/", ".venv/",
    "venv/", ".tox/", ".next/", ".nuxt/", ".yarn/", "/build/", "/target/", "/out/", "/.hardwon/",
    "**/.claude/worktrees/",
)  # fmt: skip


@dataclass(slots=True)
class Selection:
    read: list[str] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)  # A link, and the file that is read for it.
    skipped: dict[str, str] = field(default_factory=dict)  # With the reason.
    truncated: str | None = None


def select(
    layout: Layout,
    surveyed: Collection[str],
    listed: Collection[str],
    settings: Settings,
    also: Collection[str] = (),
) -> Selection:
    """`also` are wanted although their names are not those of instruction files."""
    selection = Selection()
    excluded = _Exclusions(layout, surveyed, selection)
    wanted = sorted(path for path in surveyed if (source_rank(path) or path in also) and not excluded(path))
    targets = {
        path: layout.relative(os.path.realpath(f"{layout.root}/{path}"), layout.root) for path in wanted
    }
    first: dict[tuple[str, str], str] = {}
    sizes = {}
    for path in sorted(wanted, key=lambda path: (not source_rank(path), targets[path] != path)):
        target, file = targets[path], os.path.join(layout.root, path)
        if well_formed(path) != path:
            selection.skipped[well_formed(path)] = "Its name is not UTF-8."
        elif target is None:
            selection.skipped[path] = "It is a link out of the repository."
        elif not os.path.isfile(file):
            selection.skipped[path] = "It is a link to no file."
        elif target not in listed or excluded(target):
            selection.skipped[path] = "It is a link to a file that is ignored."
        elif (original := first.setdefault((target, served_folder(path)), path)) != path:
            selection.aliases[path] = original
        else:
            sizes[path] = os.path.getsize(file)
    _apply_limits(layout, selection, sizes, settings)
    return selection


class _Exclusions:
    def __init__(self, layout: Layout, surveyed: Collection[str], selection: Selection) -> None:
        self._specs = [("", GitIgnoreSpec.from_lines(_LEFT_OUT))]
        for path in sorted((each for each in surveyed if each.endswith(IGNORE_FILE)), key=len):
            try:
                lines = files.read_document(os.path.join(layout.root, path), 256 * 1024).split("\n")
                self._specs.append((path.removesuffix(IGNORE_FILE), GitIgnoreSpec.from_lines(lines)))
            except (HardwonError, OSError, ValueError) as error:
                selection.skipped[path] = f"It cannot be used: {error}"

    def __call__(self, path: str) -> bool:
        inside = (
            (spec, path.removeprefix(folder)) for folder, spec in self._specs if path.startswith(folder)
        )
        verdicts = [spec.check_file(relative).include for spec, relative in inside]
        return next((verdict for verdict in reversed(verdicts) if verdict is not None), False)


def _apply_limits(layout: Layout, selection: Selection, sizes: dict[str, int], settings: Settings) -> None:
    most_kb = settings["sync.max_file_kb"]
    most_files = settings["sync.max_files"]
    most_mb = settings["sync.max_total_mb"]
    large = [path for path, size in sizes.items() if size > most_kb * 1024]
    selection.skipped |= dict.fromkeys(large, f"It is larger than {most_kb:,} KB (sync.max_file_kb).")
    others = f" and {counted(len(large) - 1, 'other file')}" if large[1:] else ""
    reasons = [f"{large[0]}{others} passed {most_kb:,} KB (sync.max_file_kb)"] if large else []
    paths = [path for path in sizes if path not in selection.skipped]
    if len(paths) > most_files or sum(sizes[path] for path in paths) > most_mb * 1024**2:
        total = 0
        paths = _by_priority(layout, paths)
        for taken, path in enumerate(paths):
            total += sizes[path]
            if taken >= most_files or total > most_mb * 1024**2:
                if taken >= most_files:
                    limit = f"{most_files:,} files (sync.max_files)"
                else:
                    limit = f"{most_mb:,} MB (sync.max_total_mb)"
                reasons.append(f"{counted(len(paths) - taken, 'file')} left out past {limit}")
                paths = paths[:taken]
                break
    selection.read = sorted(paths)
    selection.truncated = "; ".join(reasons) or None


def _by_priority(layout: Layout, paths: list[str]) -> list[str]:
    committed = last_commit_times(layout.root, ":(glob)**/learnings/*.md", ":(glob)**/docs/corral/*.md")

    def age(path: str) -> tuple[str, float, float, str]:
        """By the date in its name, or else its last commit. A clone gives all files one time."""
        changed = os.path.getmtime(os.path.join(layout.root, path))
        named = re.search(r"(20\d\d)-?([01]\d)-?([0-3]\d)", posixpath.basename(path))
        if named:
            day = "".join(named.groups())
        else:
            day = time.strftime("%Y%m%d", time.gmtime(committed.get(path, changed)))
        return day, committed.get(path, math.inf), changed, path

    notes = sorted((path for path in paths if source_rank(path) == LEARNINGS_FOLDER), key=age, reverse=True)
    others = sorted(set(paths) - set(notes), key=lambda path: (path.count("/"), path))
    return sorted(notes + others, key=lambda path: source_rank(path) or INSTRUCTIONS)
