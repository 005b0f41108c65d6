"""Finds changes that weaken or remove an admitted guard, or a path's protection, with no decision."""

from __future__ import annotations

import os
import tempfile
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError

from hardwon.core.errors import HardwonError
from hardwon.core.guard import DUES, Guard
from hardwon.core.lesson import Lesson
from hardwon.core.lesson_fields import ID
from hardwon.core.paths import applies
from hardwon.core.review import standing
from hardwon.core.text import decode
from hardwon.guards.active import ActiveGuard
from hardwon.guards.test_guards import files_named_by
from hardwon.store import config
from hardwon.store.layout import FOLDER, Layout
from hardwon.store.settings import StatedSettings
from hardwon.store.shelf import Shelf
from hardwon.system import files
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.changes import Span, blobs_under, touched_under
from hardwon.system.git.run import listed_files

_MAX_BYTES = 1024 * 1024
_CONFIG = f"{FOLDER}/config.toml"


@dataclass(frozen=True, slots=True)
class Weakening:
    lesson: str  # Or `protect.paths`.
    path: str
    problem: str


def weakenings(layout: Layout, span: Span) -> list[Weakening]:
    touched = touched_under(layout.root, layout.git_dir, span, FOLDER)
    unprotected = _lost_protections(layout, span) if _CONFIG in touched else []
    return _weakened_guards(layout, span, touched) + unprotected


def _weakened_guards(layout: Layout, span: Span, touched: Sequence[str]) -> list[Weakening]:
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
    lost_command = bool(tests) and not command and _settings_at(layout, span.old)["test.command"]
    found = []
    for active in tests:
        if gone := next((path for path in files_named_by(active) if path in deleted), None):
            problem = "Its test was deleted or moved. Restore it, or change the lesson that names it."
            found.append(Weakening(active.lesson, gone, problem))
        elif lost_command:
            problem = "The command that runs its test was removed. Restore it under [test]."
            found.append(Weakening(active.lesson, _CONFIG, problem))
    return found


def _lost_protections(layout: Layout, span: Span) -> list[Weakening]:
    old, new = _settings_at(layout, span.old), _settings_at(layout, span.new)
    decided = Counter(new["protect.lifted"]) - Counter(old["protect.lifted"])
    owed = [glob for glob in old["protect.paths"] if glob not in decided]
    owed += [glob for glob in decided if glob.startswith("!")]
    if set(owed) == set(new["protect.paths"]):
        return []
    before, after = config.setting_globs(owed), config.setting_globs(new["protect.paths"])
    # A glob may be about files to come, so its own text stands in for those.
    samples = [glob.removeprefix("!") for glob in before + after] + listed_files(layout.root)
    lost = next((path for path in samples if _covers(before, path) and not _covers(after, path)), None)
    if lost is None:
        return []
    problem = (
        f"`{lost}` is no longer protected. Restore the setting, or lift it with `hardwon profile unprotect`."
    )
    return [Weakening("protect.paths", _CONFIG, problem)]


def _covers(globs: Sequence[str], path: str) -> bool:
    return bool(globs) and applies(globs, path)


def _settings_at(layout: Layout, side: str | None) -> StatedSettings:
    """As a fresh clone would read them. `side` is one of a span's."""
    if side is None:
        return config.read_config(layout)
    blob = blobs_under(layout.root, layout.git_dir, side, _CONFIG).get(_CONFIG)
    with Blobs(layout.root) as blobs:
        data = blobs.read(blob, _MAX_BYTES) if blob else None
    try:
        return config.settings_in(decode(data or b""))
    except HardwonError:
        return config.DEFAULTS.copy()


def _compare(old: Shelf, new: Shelf, id: str) -> Weakening | None:
    if _guarded(old, id) is None:
        return None
    remaining = {review.id: review for review in new.reviews(id)[0]}
    for review in old.reviews(id)[0]:
        if remaining.get(review.id) != review:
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
    if _excuses_more(new, old):
        return False
    added = set(written.paths) - set(admitted.paths)
    wider = (
        bool(admitted.paths)
        and set(admitted.paths) <= set(written.paths)
        and "!" not in {it[0] for it in added}
    )
    return (not written.paths or wider) and (new.mode == "block" or old.mode == "warn")


def _excuses_more(new: Guard, old: Guard) -> bool:
    return (
        new.unless not in (None, old.unless)
        or DUES.index(new.due) > DUES.index(old.due)
        or (new.new_files and not old.new_files)
        or new.verbatim != old.verbatim  # Either way, the patterns are tried on other text.
    )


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
