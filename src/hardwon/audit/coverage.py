"""Flags about the store as a whole: too much of it, or none where the work is."""

from __future__ import annotations

import posixpath
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from hardwon.agents.native_files import named
from hardwon.audit.flags import Flagged
from hardwon.audit.history import DAY, seconds_of
from hardwon.audit.subjects import Subject
from hardwon.core import globs
from hardwon.core.paths import applies, folders_above
from hardwon.core.text import counted
from hardwon.guards.languages import language_of
from hardwon.staleness.references.dead import Resolver
from hardwon.staleness.references.tree import Tree

_MOST_A_WEEK = 5
_MAJOR_FILES, _MAJOR_SHARE = 10, 0.1
_CODEX_BYTES, _CLAUDE_CHARS = 32 * 1024, 40_000
_NOT_CODE = (None, "json", "markdown", "yaml", "html", "css")


class Coverage:
    """A lesson covers what its paths match and what it cites. One for everywhere covers nothing in particular."""

    def __init__(self, subjects: Sequence[Subject], resolver: Resolver) -> None:
        self._tree = resolver.tree
        self._globs = [
            plain for paths in {each.lesson.paths for each in subjects} if (plain := globs.expand(paths))
        ]
        self._cited = {
            path for each in subjects for cited in each.references for path in resolver.resolve(cited)[:1]
        }

    def covers(self, path: str) -> bool:
        is_cited = not self._cited.isdisjoint([path, *folders_above(path)])
        return is_cited or any(applies(plain, path) for plain in self._globs)

    def files(self, changed: Collection[str]) -> Iterator[Flagged]:
        for path in sorted(changed):
            if _is_code(path) and self._tree.exists(path) and not self.covers(path):
                yield Flagged(
                    "uncovered-file", "This branch changed it, and no lesson covers it.", path, mention=path
                )

    def folders(self) -> Iterator[Flagged]:
        """Major ones hold a tenth of the code, at the top or one level down."""
        code = [path for path in self._tree.files if _is_code(path)]
        sizes = Counter(folder for path in code for folder in folders_above(path)[-3:-1])
        flagged: set[str] = set()
        for folder, size in sorted(sizes.items()):
            if size < max(_MAJOR_FILES, _MAJOR_SHARE * len(code)) or posixpath.dirname(folder) in flagged:
                continue
            if not any(self.covers(path) for path in code if path.startswith(f"{folder}/")):
                flagged.add(folder)
                message = f"No lesson covers any of its {counted(size, 'source file')}."
                yield Flagged("uncovered-folder", message, folder, mention=folder)


def _is_code(path: str) -> bool:
    return not path.startswith(".") and language_of(path) not in _NOT_CODE


def growth(subjects: Sequence[Subject]) -> Iterator[Flagged]:
    week_ago = time.time() - 7 * DAY
    recent = [each for each in subjects if seconds_of(each.lesson.created) > week_ago]
    if len(recent) > _MOST_A_WEEK:
        message = f"{len(recent):,} lessons were added in the last seven days; {_MOST_A_WEEK} is plenty."
        yield Flagged("growth", message, ".hardwon/lessons", mention=time.strftime("%G-W%V"))


def large_chains(tree: Tree, *, noisy: bool) -> Iterator[Flagged]:
    """Codex joins each AGENTS.md from the root down to where it is started. That is seldom below the root."""
    sizes = {
        posixpath.dirname(path): len(tree.text(path).encode()) for path in named(tree.files, "AGENTS.md")
    }
    for folder, size in sizes.items():
        path = posixpath.join(folder, "AGENTS.md")
        total = sum(sizes.get(above, 0) for above in folders_above(path))
        if total - size <= _CODEX_BYTES < total and (noisy or size > _CODEX_BYTES):
            line = tree.text(path).encode()[: _CODEX_BYTES - (total - size)].count(b"\n") + 1
            whose = "With those above it, it has" if total > size else "It has"
            message = (
                f"{whose} {total:,} bytes. By default Codex loads {_CODEX_BYTES:,}, and stops at this line."
            )
            yield Flagged("chain-too-large", message, path, line, mention="codex", synced=True)
    for path in named(tree.files, "CLAUDE.md"):
        if (size := len(tree.text(path))) > _CLAUDE_CHARS:
            message = f"It has {size:,} characters. Claude Code warns above {_CLAUDE_CHARS:,}."
            yield Flagged("chain-too-large", message, path, mention="claude-code", synced=True)
