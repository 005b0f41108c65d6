"""Finds changes that weaken or remove an admitted guard without a review."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError

from hardwon.core import toml
from hardwon.core.errors import HardwonError
from hardwon.core.fields import ID
from hardwon.core.lesson import Lesson
from hardwon.core.review import standing
from hardwon.core.text import decode
from hardwon.git.blobs import Blobs
from hardwon.git.changes import Span, blobs_under, touched_under
from hardwon.git.run import git
from hardwon.guards.active import ActiveGuard
from hardwon.guards.testing import files_named_by
from hardwon.store import files
from hardwon.store.layout import FOLDER, Layout
from hardwon.store.shelf import Shelf

_MAX_BYTES = 1024 * 1024
_CONFIG = f"{FOLDER}/config.toml"


@dataclass(frozen=True, slots=True)
class Weakening:
    lesson: str
    path: str
    problem: str


def weakenings(layout: Layout, span: Span) -> list[Weakening]:
    touched = touched_under(layout.root, layout.git_dir, span, FOLDER)
    ids = sorted({id for path in touched if (id := _lesson_of(path))})
    if not ids:
        return []
    with tempfile.TemporaryDirectory(prefix="hardwon-") as scratch:
        folder = os.path.realpath(scratch)
        old = _shelf_at(layout, span.old, ids, f"{folder}/old")
        new = (
            _shelf_at(layout, span.new, ids, f"{folder}/new")
            if span.new
            else Shelf("repo", layout.shelf, FOLDER)
        )
        return [found for id in ids if (found := _compare(old, new, id))]


def disabled_tests(
    layout: Layout, span: Span, tests: Sequence[ActiveGuard], deleted: Container[str], command: str
) -> list[Weakening]:
    """A test guard is also gone with its test's file, or with the command that runs it."""
    lost_command = bool(tests) and not command and _had_test_command(layout, span.old)
    found = []
    for active in tests:
        if gone := next((path for path in files_named_by(active) if path in deleted), None):
            problem = "Its test was deleted or moved. Restore it, or change the lesson that names it."
            found.append(Weakening(active.lesson, gone, problem))
        elif lost_command:
            problem = "The command that runs its test was removed. Restore it under [test]."
            found.append(Weakening(active.lesson, _CONFIG, problem))
    return found


def _had_test_command(layout: Layout, commit: str) -> bool:
    try:
        table = toml.loads(decode(git(layout.root, "cat-file", "blob", f"{commit}:{_CONFIG}"))).get("test")
    except (HardwonError, ValueError):
        return False
    return isinstance(table, dict) and bool(table.get("command"))


def _compare(old: Shelf, new: Shelf, id: str) -> Weakening | None:
    if _guarded(old, id) is None:
        return None
    kept = {review.id: review for review in new.reviews(id)[0]}
    for review in old.reviews(id)[0]:
        if kept.get(review.id) != review:
            problem = "One of its reviews was deleted or edited. Restore it with git."
            return Weakening(id, f"{FOLDER}/reviews/{id}/{review.id}.json", problem)
    in_force = _guarded(new, id)
    if in_force is None:
        return None  # A new review took it out of force.
    try:
        written = new.read(id)
    except HardwonError:
        written = None
    if written and _as_strong(written, in_force):
        return None
    what = "Its file was deleted or cannot be read" if written is None else "Its guard was changed or removed"
    problem = f"{what}, and no review covers that. Decide it with `hardwon review`."
    return Weakening(id, f"{FOLDER}/lessons/{id}.md", problem)


def _guarded(shelf: Shelf, id: str) -> Lesson | None:
    try:
        reviewed = standing(shelf.reviews(id)[0])
    except CycleError:
        return None
    lesson = reviewed.decided.content if reviewed.decided and reviewed.status == "admitted" else None
    return lesson if lesson and lesson.guard and not reviewed.off else None


def _as_strong(written: Lesson, admitted: Lesson) -> bool:
    """Whether one pattern matches all that another does cannot be known, so any other pattern is weaker."""
    new, old = written.guard, admitted.guard
    if not new or not old or (new.type, new.pattern, new.language) != (old.type, old.pattern, old.language):
        return False
    added = set(written.paths) - set(admitted.paths)
    wider = (
        bool(admitted.paths)
        and set(admitted.paths) <= set(written.paths)
        and "!" not in {it[0] for it in added}
    )
    return (not written.paths or wider) and (new.mode == "block" or old.mode == "warn")


def _lesson_of(path: str) -> str | None:
    _, kind, name = [*path.split("/"), "", ""][:3]
    id = name.removesuffix(".md")
    return id if kind in ("lessons", "reviews") and ID.fullmatch(id) else None


def _shelf_at(layout: Layout, side: str, ids: list[str], folder: str) -> Shelf:
    wanted = set(ids)
    listed: Mapping[str, str] = blobs_under(layout.root, layout.git_dir, side, FOLDER)
    with Blobs(layout.root) as blobs:
        for path, blob in listed.items():
            if _lesson_of(path) in wanted and ".." not in path.split("/"):
                files.write_atomically(f"{folder}/{path}", blobs.read(blob, _MAX_BYTES) or b"", durable=False)
    return Shelf("repo", os.path.join(folder, FOLDER), FOLDER)
