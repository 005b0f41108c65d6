"""Where a turn's work lies, in the work tree and on branches that it left, and what it was built on."""

from __future__ import annotations

import os
from functools import cached_property

from hardwon.core.text import source_text, well_formed
from hardwon.guards.judge import MAX_FILE_BYTES
from hardwon.guards.origins import Origins, blob_text, file_text
from hardwon.hook.turn.outline import is_outlined
from hardwon.system import files
from hardwon.system.git import committed_work
from hardwon.system.git.run import ask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from hardwon.hook.turn.state import Turn
    from hardwon.system.git.blobs import Blobs
    from hardwon.system.git.committed_work import FileVersion
    from hardwon.system.git.status import Status

_MOST_BRANCHES = 10


class Work:
    """The difference between the newest commit that is not the turn's, and the work tree or a branch's tip."""

    def __init__(self, turn: Turn, blobs: Blobs, status: Status, made: list[str], branch: str = "") -> None:
        self.turn = turn
        self.branch = branch  # Empty for the work tree.
        self.tip, dirty = status
        self._blobs = blobs
        self._made = set(made)
        self.base = self.tip and committed_work.before_the_first_of(turn.root, self.tip, self._made)
        self.before = dict(dirty)  # The blob that the base has of each file that differs.
        self.committed: dict[str, str | None] = {}
        if self.tip and self.tip != self.base:
            for version in committed_work.versions_between(turn.root, self.base, self.tip):
                self.before[version.path] = version.parents[0]
                self.committed[version.path] = version.blob

    @cached_property
    def by_calls(self) -> set[str]:
        """The files that differ, and that one of its calls could have written."""
        if self.branch:
            return set(self.before)
        return {path for path in self.before if self.turn.calls_that_changed(path)}

    @cached_property
    def touched(self) -> list[str]:
        paths = (path for path in self.before if path in self.by_calls or path in self.turn.writes)
        return sorted(path for path in paths if well_formed(path) == path)

    def text(self, path: str) -> str | None:
        """None for a link, a binary file or none at all. Raises HardwonError if it is too large."""
        if self.branch:
            return blob_text(self._blobs, self.committed.get(path)) or None
        file = os.path.join(self.turn.root, path)
        if os.path.islink(file) or not os.path.isfile(file):
            return None
        return source_text(files.read_bytes(file, MAX_FILE_BYTES))

    def text_before(self, path: str) -> str:
        return self.text_of(self.before.get(path))

    def text_of(self, blob: str | None) -> str:
        return blob_text(self._blobs, blob)

    def text_or_nothing(self, path: str) -> str:
        if self.branch:
            return self.text_of(f"{self.tip}:{path}")
        return file_text(os.path.join(self.turn.root, path))

    @cached_property
    def taken_in(self) -> list[FileVersion]:
        """What others' commits did, which were merged since the base or are being merged."""
        tips = [self.tip] if self.tip and self.tip != self.base else []
        tips += () if self.branch else committed_work.MERGING
        return self._of_others(committed_work.versions_in(self.turn.root, tips, self.base))

    def elsewhere(self, paths: Collection[str]) -> list[FileVersion]:
        """What others' commits and stashes did to these files, wherever git holds them."""
        if not paths:
            return []
        tips = [*self.turn.foreign_tips, *committed_work.PICKING, *committed_work.ALL_BRANCHES]
        versions = committed_work.versions_in(self.turn.root, tips, self.base, paths)
        taken = {version.commit for version in self.taken_in}
        versions = [version for version in self._of_others(versions) if version.commit not in taken]
        # A line that history has dropped is the very mistake, unless git itself brought it back.
        if self.base and (restored := {path for path in paths if self._is_by_git_alone(path)}):
            versions += committed_work.versions_in(self.turn.root, [self.base], None, restored)
        return versions

    def is_taken_whole(self, path: str) -> bool:
        """Whether the file is just as one of the merged commits left it."""
        versions = self._taken_by_path.get(path, ())
        return any(self.text_of(version.blob) == self.text_or_nothing(path) for version in versions)

    @cached_property
    def _taken_by_path(self) -> dict[str, list[FileVersion]]:
        by_path: dict[str, list[FileVersion]] = {}
        for version in self.taken_in:
            by_path.setdefault(version.path, []).append(version)
        return by_path

    def blob_of(self, path: str) -> str | None:
        """The id that the file would have in git."""
        if self.branch:
            return self.committed.get(path)
        return ask(self.turn.root, "hash-object", "--", path)

    def origins(self, paths: Collection[str]) -> Origins:
        origins = Origins(self._blobs, self.before, self.text_or_nothing)
        origins.uncommitted = self.turn.uncommitted
        origins.removed = self.turn.removed
        origins.shelved = self.turn.shelved
        origins.arrived = self.turn.arrived
        if self.turn.calls:
            origins.taken_in = self.taken_in
            origins.elsewhere = self.elsewhere(self.by_calls.intersection(paths).union(self.turn.arrived))
        return origins

    def _of_others(self, versions: list[FileVersion]) -> list[FileVersion]:
        return [version for version in versions if version.commit not in self._made]

    def _is_by_git_alone(self, path: str) -> bool:
        if self.branch or path in self.turn.writes:
            return False
        # Git rewrites a file at a stash or a checkout, which hides who wrote it before.
        if any(is_outlined(look["scripted"], path) for look in self.turn.looks):
            return False
        return all(call.git == "only" for call in self.turn.calls_that_changed(path))


def in_the_tree(turn: Turn, blobs: Blobs, status: Status) -> Work:
    head, _ = status
    made = turn.made
    has_moved = head != turn.begun["head"]
    lacks_reflog = bool(turn.git) and not turn.git[-1]["mark"]
    if head and has_moved and turn.calls and lacks_reflog:
        # Then every commit that nobody had before counts as the turn's.
        made = committed_work.commits_in(turn.root, [head], [*turn.foreign_tips, "--remotes"])
    return Work(turn, blobs, status, made)


def on_other_branches(tree: Work, blobs: Blobs) -> list[Work]:
    """The branches that hold commits of the turn's which the work tree does not build on."""
    turn = tree.turn
    if not turn.made:
        return []
    here: list[str] = []
    if tree.tip:
        before_the_turn = [tree.base] if tree.base else []
        here = committed_work.commits_in(turn.root, [tree.tip], before_the_turn)
    new = committed_work.commits_in(turn.root, turn.made, turn.foreign_tips)
    away = [commit for commit in new if commit in turn.made and commit not in here]
    if not away:
        return []
    branches = list(committed_work.branches_with(turn.root, away).items())
    return [Work(turn, blobs, (tip, {}), turn.made, name) for tip, name in branches[:_MOST_BRANCHES]]
