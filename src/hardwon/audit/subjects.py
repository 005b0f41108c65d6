"""The lessons under audit, each with its references and its place in a file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from hardwon.audit.flags import Flagged
from hardwon.core import front_matter
from hardwon.core.entry import SEARCHABLE, Entry
from hardwon.core.lesson import Lesson
from hardwon.core.markdown import without_code_blocks
from hardwon.core.mentions import mentions
from hardwon.core.secrets.records import without_secrets
from hardwon.staleness.references.dead import references_in
from hardwon.staleness.references.reference import Reference
from hardwon.staleness.references.tree import Tree
from hardwon.store.index.entries import all_entries
from hardwon.store.workspace import Workspace


@dataclass(slots=True)
class Subject:
    entry: Entry
    lesson: Lesson  # With a pending revision, what its file says.
    file_lines: list[str]
    prose: str  # Its text with the code blocks blanked.
    references: list[Reference] = field(default_factory=list)

    @property
    def synced(self) -> bool:
        return self.entry.status == "synced"

    @property
    def path(self) -> str:
        return self.lesson.source_path or ""

    @property
    def heading(self) -> str:
        """A section's, as its file has it."""
        first = "".join(self.file_lines[self.lesson.line - 1 : self.lesson.line])
        return first if self.synced and first.startswith("#") else ""

    def line_of(self, words: str, skip: int = 0) -> int:
        """Where the file first has these words, from so many lines after the lesson's start."""
        start, lines = self.lesson.line + skip, self.file_lines
        return next((at for at in range(start, len(lines) + 1) if words in lines[at - 1]), self.lesson.line)

    def flag(
        self, flag: str, message: str, mention: str | None = None, line: int = 0, **more: Any
    ) -> Flagged:
        line = line or (self.line_of(mention) if mention else self.lesson.line)
        return Flagged(flag, message, self.path, line, self.lesson.id, mention, self.synced, **more)


def subjects_of(workspace: Workspace, tree: Tree) -> list[Subject]:
    """The repository's own. A user's or an organisation's lessons speak of other repositories too."""
    lines: dict[str, list[str]] = {}
    subjects = []
    for entry in all_entries(workspace.index):
        lesson = entry.lesson
        if entry.status not in SEARCHABLE or lesson.scope not in ("repo", "workflow") or lesson.package:
            continue
        if entry.pending == "edited":
            lesson = without_secrets(workspace.shelf("repo").read(lesson.id) or lesson)
        path = lesson.source_path or ""
        is_first = path not in lines
        if is_first:
            lines[path] = tree.text(path).split("\n")
        subject = Subject(entry, lesson, lines[path], without_code_blocks(lesson.text))
        subject.references = list(_references(subject))
        if subject.synced:
            subject.references += _references_above(subject, with_front_matter=is_first)
        subjects.append(subject)
    return subjects


def _references(subject: Subject) -> Iterator[Reference]:
    lesson = subject.lesson
    if not subject.synced and lesson.refs != tuple(mentions(lesson.text)):
        for ref in lesson.refs:
            for mention in mentions(f"`{ref}`"):
                yield Reference(subject.path, subject.line_of(ref), mention, "ref")
    lines = lesson.text.split("\n")
    place = cache(lambda number: subject.line_of(lines[number - 1], skip=number - 1))
    for each in references_in(subject.path, subject.prose):
        if not (subject.synced and each.form == "import"):  # Those are read from the whole file.
            yield replace(each, line=place(each.line))


def _references_above(subject: Subject, *, with_front_matter: bool) -> Iterator[Reference]:
    """In a section's heading, and in its file's front matter apart from the globs."""
    lines, start = subject.file_lines, subject.lesson.line
    yield from (replace(each, line=start) for each in references_in(subject.path, subject.heading))
    if with_front_matter and (header := front_matter.split("\n".join(lines))[0]):
        for each in references_in(subject.path, f"\n{header}"):
            if not any(glob.endswith(each.tail) for glob in subject.lesson.paths):
                yield each
