"""Finds the edits that a repository's history made more than once."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hardwon.core.text import source_text
from hardwon.guards.languages import ENDINGS
from hardwon.learn.drafter.compare import compare
from hardwon.learn.drafter.files import role_of
from hardwon.learn.drafter.records import Edit
from hardwon.learn.drafter.syntax import LANGUAGES
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.history import FileChange, Logged, Progress, stream

_MOST_FILES = 12  # Of one commit. More is a sweep, a rename or a release.
_MOST_LINES = 16  # Changed in one file.
_MOST_WORDS = 5  # That come or go in one hunk.
_MOST_COMPARED = 600
_MAX_BYTES = 200_000
_WORD = re.compile(rb"[A-Za-z_]\w*")
_CALLED = re.compile(rb"\b(\w+)\(")
_OPTION = re.compile(rb"\s*(\w+) ?[=:].*,\s*")
Hint = tuple[bytes, bytes]


@dataclass(frozen=True, slots=True)
class Made:
    commit: str
    date: str
    subject: str
    edit: Edit


@dataclass(frozen=True, slots=True)
class _SmallChange:
    commit: Logged
    change: FileChange
    hints: set[Hint]


def repeated_edits(
    root: str, commits: Sequence[str], reading: Progress | None, comparing: Progress | None
) -> list[list[Made]]:
    """For each edit, the commits that made it, newest first."""
    likely = _likely_changes(root, commits, reading)
    made: dict[str, list[Made]] = {}
    with Blobs(root) as blobs:
        for done, (commit, change) in enumerate(likely, 1):
            sides = [blobs.read(blob or "", _MAX_BYTES) for blob in (change.before, change.after)]
            if None not in sides:
                comparison = compare(change.path, *(source_text(side or b"") or "" for side in sides))
                for edit in comparison.edits:
                    if edit.target not in comparison.redefined:
                        _note(
                            made.setdefault(edit.key, []), Made(commit.id, commit.date, commit.subject, edit)
                        )
            if comparing:
                comparing(done, len(likely))
    return [times for times in made.values() if len(times) > 1]


def _note(times: list[Made], made: Made) -> None:
    """One change that was picked onto two branches is no repeat."""
    site = (made.edit.path, made.edit.old, made.date)
    if not any(it.subject == made.subject or (it.edit.path, it.edit.old, it.date) == site for it in times):
        times.append(made)


def _likely_changes(
    root: str, commits: Sequence[str], progress: Progress | None
) -> list[tuple[Logged, FileChange]]:
    """Comparing syntax trees is slow, so it is done only for small changes whose words recur in another commit."""
    pathspecs = [f"*.{ending}" for language in LANGUAGES for ending in ENDINGS[language].split()]
    small: list[_SmallChange] = []
    subjects: dict[Hint, set[str]] = {}
    for commit in stream(root, commits, pathspecs, progress=progress):
        changes = list(commit.changes())
        for change in changes if len(changes) <= _MOST_FILES else ():
            if change.before and change.after and change.patch and role_of(change.path) == "source":
                hints = set(_hints(change.patch))
                small.append(_SmallChange(replace(commit, diff=b""), replace(change, patch=b""), hints))
                for hint in hints:
                    subjects.setdefault(hint, set()).add(commit.subject)
    recurring = [each for each in reversed(small) if any(len(subjects[hint]) > 1 for hint in each.hints)]
    return [(each.commit, each.change) for each in recurring[:_MOST_COMPARED]]


def _hints(patch: bytes) -> Iterator[Hint]:
    """Each word that a hunk brings, with a word that it takes out or a call that it stays in."""
    if patch.count(b"\n+") + patch.count(b"\n-") > _MOST_LINES or len(patch) > 4000:
        return
    for hunk in patch.split(b"\n@@ ")[1:]:
        lines = [line for line in hunk.split(b"\n")[1:] if not line[1:].lstrip().startswith((b"#", b"//"))]
        old, new = (b"\n".join(line[1:] for line in lines if line[:1] == sign) for sign in (b"-", b"+"))
        were, are = set(_WORD.findall(old)), set(_WORD.findall(new))
        if not old and (option := _OPTION.fullmatch(new)):
            yield option[1], b""
        elif old and new and b"(" in old + new and len(were ^ are) <= _MOST_WORDS:
            beside = (were - are) or set(_CALLED.findall(old)) or {b""}
            yield from ((word, other) for word in are - were for other in beside)
