"""Answers a question from lessons, cases and the library."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from hardwon.cases.records import Case
from hardwon.cases.timeline import list_cases
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction
from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed
from hardwon.library.cited_answer import worded_answer
from hardwon.library.pages import MAX_BYTES, read_library
from hardwon.search import chat_model
from hardwon.search.embedding import Progress
from hardwon.search.passages import Block, Passage, best_passages, blocks_of, passages_of
from hardwon.search.query import clipped
from hardwon.search.ranking import search
from hardwon.store.layout import FOLDER
from hardwon.store.workspace import Workspace
from hardwon.system import files

_LESSONS_READ, _CLOSEST_LESSONS = 20, 2


@dataclass(frozen=True, slots=True)
class Answer:
    passages: list[Passage]  # None at all: nothing is known.
    worded: str | None  # Its [1] is the first passage.
    entries: list[Entry]  # The lessons among the passages.
    notices: list[str]

    def to_json(self) -> dict[str, Any]:
        passages = [passage.to_json() for passage in self.passages]
        return {
            "known": bool(passages),
            "answer": self.worded,
            "passages": passages,
            "warnings": self.notices,
        }


def ask(
    workspace: Workspace,
    question: str,
    *,
    limit: int = 5,
    worded: bool = True,
    progress: Progress | None = None,
) -> Answer:
    question = well_formed(clipped(question)).replace("\0", " ").strip()
    if not question:
        raise HardwonError(
            "The question is empty.",
            NextAction(
                'Ask one, such as `hardwon ask "How do we deploy?"`.',
                page="Ask one, such as “How do we deploy?”",
            ),
        )
    found = search(workspace, question, limit=_LESSONS_READ, progress=progress).entries
    cases, library = list_cases(workspace), read_library(workspace, citations=False)
    passages = [each for entry in found for each in _of_lesson(workspace, entry)]
    passages += [each for case in cases.cases for each in _of_case(workspace, case)]
    for page in library.pages:
        whole = Passage("page", page.path, page.path, 1, page.state, page.title, "", "")
        passages += passages_of(whole, page.text, page.blocks)
    close = [entry.lesson.id for entry in found[:_CLOSEST_LESSONS]]
    best = [replace(it, text=redact(it.text)) for it in best_passages(passages, question, limit, close)]
    has_model = workspace.layout.parts.has_chat_model and chat_model.is_configured()
    words, notice = worded_answer(question, best) if best and worded and has_model else (None, None)
    entries = [entry for entry in found if any(passage.id == entry.lesson.id for passage in best)]
    return Answer(best, words, entries, [*cases.problems, *library.problems, *filter(None, [notice])])


def _of_lesson(workspace: Workspace, entry: Entry) -> Iterator[Passage]:
    lesson = entry.lesson
    path = lesson.source_path or ""
    state = entry.status + (f" ({', '.join(entry.labels)})" if entry.labels else "")
    title = " ".join(filter(None, (lesson.heading, *lesson.tags)))
    whole = Passage("lesson", lesson.id, path, 1, state, title, "", "")
    text = lesson.text + (f"\nWhy: {lesson.rationale}" if lesson.rationale else "")
    lines = _lines(workspace, path)
    start = _line_of(lines, text, lesson.line)
    for passage in passages_of(whole, text, blocks_of(text) or [Block(1, "", text)]):
        line = _line_of(lines, passage.text, start + passage.line - 1)
        yield replace(passage, line=line, heading=passage.heading or lesson.heading or "")


def _of_case(workspace: Workspace, case: Case) -> Iterator[Passage]:
    """Each cites the file of the event that said it."""
    said: list[tuple[str, str, str, str]] = [("title", "", case.title, case.state)]
    if cause := case.cause:
        said += [("cause", "Cause", cause.text, "confirmed" if cause.confirmed else "not confirmed")]
    if remedy := case.remedy:
        said += [("remedy", "Remedy", remedy.text, "verified" if remedy.verified else "not verified")]
    for kind, heading, text, state in said:
        key = "title" if kind == "title" else "text"
        event = next((it for it in reversed(case.timeline) if it.data.get(key) == text), case.timeline[0])
        path = f"{FOLDER}/cases/{case.id}/{event.id}.json"
        line = _line_of(_lines(workspace, path), f'"{key}":', 1)
        state = f"{case.state}, {kind} {state}" if heading else state
        whole = Passage("case", case.id, path, 1, state, case.title, "", "")
        for passage in passages_of(whole, text, [Block(1, heading, text)]):
            yield replace(passage, line=line)


def _lines(workspace: Workspace, path: str) -> list[str]:
    try:
        return files.read_document(os.path.join(workspace.layout.root, path), MAX_BYTES).split("\n")
    except (HardwonError, OSError):
        return []


def _line_of(lines: list[str], text: str, earliest: int) -> int:
    """Where a text starts in its file. A pending revision may have taken it out of there."""
    first = text.strip().partition("\n")[0].strip()
    return next(
        (n for n, line in enumerate(lines, 1) if n >= earliest and line.strip().startswith(first)), earliest
    )
