"""Lessons that say what another lesson or a docs page says."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

from hardwon.audit.flags import Flagged
from hardwon.audit.subjects import Subject
from hardwon.search.similar import near_duplicates
from hardwon.staleness.references.tree import Tree
from hardwon.store.workspace import Workspace

_RUN, _FEWEST_RUNS, _SHARE = (
    4,
    4,
    0.6,
)  # Runs of words; how many a lesson needs, and how many a page must have.
_WORD = re.compile(r"\w+")


def duplicates(
    workspace: Workspace, subjects: Sequence[Subject], only: Container[str] | None = None
) -> Iterator[Flagged]:
    """Of two that are alike, the later is flagged. Sections must be equal word for word.

    With `only`, no other lesson is flagged, though all are compared with.
    """
    order = {subject.lesson.id: at for at, subject in enumerate(subjects)}
    first: dict[str, str] = {}
    for at, subject in enumerate(subjects):
        id, text = subject.lesson.id, subject.lesson.text
        rule = subject.entry.rule
        # A lesson may share its words with its own rule, and with that rule's other guards.
        others = [] if rule else [first.setdefault(" ".join(text.split()), id)]
        if only is not None and id not in only:
            continue
        if not subject.synced:
            alike = near_duplicates(workspace, text, rule=rule.key if rule else None)
            others += [
                each.lesson.id
                for each in alike
                if each.status == "synced" or order.get(each.lesson.id, at) < at
            ]
        if other := next((each for each in others if each != id), None):
            yield subject.flag(
                "duplicate", f"It says what {other} says.", other, subject.lesson.line, other=other
            )


def copies_of_sections(chosen: Sequence[Subject], subjects: Sequence[Subject]) -> Iterator[Flagged]:
    """Lessons that stand word for word in a section, whatever its markup and line breaks.

    One with a guard, or drafted from a rule, adds to the words that it shares.
    """
    lessons = [each for each in chosen if not (each.synced or each.lesson.guard or each.entry.rule)]
    sections = [(each, _words(each.lesson.text)) for each in subjects if lessons and each.synced]
    for subject in lessons:
        words = _words(subject.lesson.text)
        holders = (each for each, text in sections if words == text or (words in text and _runs(words)))
        if section := next(holders, None):
            other = section.lesson.id
            message = f"It stands word for word in {other}."
            yield subject.flag("duplicate", message, other, subject.lesson.line, other=other)


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "


def repeated_docs(workspace: Workspace, subjects: Sequence[Subject], tree: Tree) -> Iterator[Flagged]:
    runs = [_runs(subject.prose) for subject in subjects]
    holders = defaultdict(list)
    for at, own in enumerate(runs):
        for run in own if len(own) >= _FEWEST_RUNS and not subjects[at].lesson.guard else ():
            holders[run].append(at)
    folders = tuple(f"{folder.strip('/')}/" for folder in workspace.index.settings["library.folders"])
    sources = set(workspace.index.meta("paths"))
    flagged = set()
    for page in tree.files if holders else ():
        is_page = page.endswith((".md", ".mdx", ".rst")) and (page.startswith(folders) or "/" not in page)
        if is_page and page not in sources and not os.path.islink(os.path.join(tree.root, page)):
            shared = Counter(at for run in _runs(tree.text(page)) & holders.keys() for at in holders[run])
            for at, count in shared.items():
                if count >= _SHARE * len(runs[at]) and at not in flagged:
                    flagged.add(at)
                    yield subjects[at].flag(
                        "repeats-docs", f"Most of its words stand in {page}.", page, subjects[at].lesson.line
                    )


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    return set(zip(*(words[start:] for start in range(_RUN)), strict=False))
