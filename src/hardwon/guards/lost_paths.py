"""Guards whose files have moved or gone, so that they can no longer fire.

Git must show that a file which the guard covered has left. A guard that was admitted, or kept, while its paths
matched nothing is waiting for such files, and is left alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from hardwon.core import globs
from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson
from hardwon.core.paths import applies, fixed_prefix
from hardwon.core.review import standing
from hardwon.store.workspace import Workspace
from hardwon.system.git.moves import Step, departures, destination
from hardwon.system.git.run import listed_files


@dataclass(frozen=True, slots=True)
class LostPaths:
    globs: str
    moved_from: str | None = None
    moved_to: str | None = None

    @property
    def message(self) -> str:
        moved = f" `{self.moved_from}` is now `{self.moved_to}`." if self.moved_to else ""
        return f"Its guard is about `{self.globs}`, which no longer matches any file.{moved}"


def lost_paths(workspace: Workspace, entries: Iterable[Entry]) -> dict[str, LostPaths]:
    """By lesson. Git's history is read only if some guard's paths match nothing."""
    root = workspace.layout.parts.source_tree
    guarded = [entry.lesson for entry in entries if _is_own_guard(entry) and _glob_sets(entry.lesson)]
    if root is None or not guarded:
        return {}
    files = listed_files(root)
    empty = [
        (lesson, typed)
        for lesson in guarded
        for typed in _unmatched(lesson, files)
        if _joined(typed) not in _accepted_as_empty(workspace, lesson)
    ]
    if not empty:
        return {}
    wanted = [globs.expand(typed) for _, typed in empty]
    steps = departures(root, lambda path: any(applies(plain, path) for plain in wanted))
    found: dict[str, LostPaths] = {}
    for lesson, typed in empty:
        lost = _what_became_of(typed, steps)
        # Files that a `path` guard keeps agents from may have been deleted for good, and must not come back.
        if lost and (lost.moved_to or not _is_path_guard(lesson)):
            found.setdefault(lesson.id, lost)
    return found


def with_lost_paths(workspace: Workspace, entries: Sequence[Entry]) -> list[Entry]:
    lost = lost_paths(workspace, entries)
    return [
        replace(entry, lost_paths=lost[entry.lesson.id].message) if entry.lesson.id in lost else entry
        for entry in entries
    ]


def with_empty_paths_noted(workspace: Workspace, lessons: Sequence[Lesson]) -> list[Lesson]:
    """For the review that admits or keeps them: which of their globs match nothing at this moment."""
    root = workspace.layout.parts.source_tree
    if root is None or not any(map(_glob_sets, lessons)):
        return list(lessons)
    files = listed_files(root)
    noted = []
    for lesson in lessons:
        empty = "\n".join(map(_joined, _unmatched(lesson, files)))
        if empty or lesson.note("empty_paths"):
            lesson = lesson.with_note("empty_paths", empty)
        noted.append(lesson)
    return noted


def forbids_its_paths(lesson: Lesson) -> bool:
    """A guard against new files, with no good example in its paths: no file should be there."""
    guard = lesson.guard
    if guard is None or not guard.new_files:
        return False
    plain = globs.expand(lesson.paths)
    return not any(applies(plain, path.strip()) for path in guard.good.splitlines())


def _is_own_guard(entry: Entry) -> bool:
    lesson = entry.lesson
    is_own = lesson.scope in ("repo", "workflow") and not lesson.package
    return is_own and entry.status == "admitted" and not entry.off


def _is_path_guard(lesson: Lesson) -> bool:
    return lesson.guard is not None and lesson.guard.type == "path"


def _glob_sets(lesson: Lesson) -> list[tuple[str, ...]]:
    """Each must match some file for the guard to do its work."""
    guard = lesson.guard
    if guard is None or forbids_its_paths(lesson):
        return []
    sets = [lesson.paths] if lesson.paths else []
    if guard.type in ("path", "change") and not guard.new_files:
        sets.append((guard.pattern,))
    return sets


def _unmatched(lesson: Lesson, files: Sequence[str]) -> list[tuple[str, ...]]:
    return [typed for typed in _glob_sets(lesson) if not _matches_any(globs.expand(typed), files)]


def _matches_any(plain: Sequence[str], files: Sequence[str]) -> bool:
    prefixes = tuple(fixed_prefix(glob) for glob in plain if glob[0] != "!") or ("",)
    return any(applies(plain, path) for path in files if path.startswith(prefixes))


def _joined(typed: Sequence[str]) -> str:
    return ", ".join(typed)


def _accepted_as_empty(workspace: Workspace, lesson: Lesson) -> list[str]:
    decided = standing(workspace.shelf_of(lesson).reviews(lesson.id)[0]).decided
    noted = decided.content.note("empty_paths") if decided else None
    return (noted or "").split("\n")


def _what_became_of(typed: Sequence[str], steps: list[Step]) -> LostPaths | None:
    plain = globs.expand(typed)
    if not any(step.old and applies(plain, step.old) for step in steps):
        return None
    for prefix in (fixed_prefix(glob) for glob in plain if glob[0] != "!"):
        moved_to = destination(prefix, steps) if prefix else None
        if moved_to:
            return LostPaths(_joined(typed), prefix, moved_to)
    return LostPaths(_joined(typed))
