"""Mistakes that mypy must catch. `make lint` checks this file, and nothing runs it.

Strict mypy fails on an ignore that it does not need, so each line fails the lint once its mistake passes.
"""

from hardwon.core.entry import Entry
from hardwon.core.review import Review
from hardwon.store.index.reader import Index
from hardwon.store.requests import Request
from hardwon.store.workspace import Workspace
from hardwon.web.pages.lessons import LessonsArea


def misspelt_words(entry: Entry, review: Review, request: Request, workspace: Workspace) -> None:
    print(entry.status == "admited")  # type: ignore[comparison-overlap]
    print(entry.lesson.kind == "skil")  # type: ignore[comparison-overlap]
    print(review.decision == "rejected")  # type: ignore[comparison-overlap]
    print(request["state"] == "wating")  # type: ignore[comparison-overlap]
    Entry(entry.lesson, "admited")  # type: ignore[arg-type]
    workspace.shelf("repository")  # type: ignore[arg-type]


def misspelt_keys(index: Index, entry: Entry) -> None:
    print(index.settings["deliver.max_char"])  # type: ignore[typeddict-item]
    print(index.summary["wating"])  # type: ignore[typeddict-item]
    index.meta("problem")  # type: ignore[call-overload]
    entry.lesson.note("moved-from")  # type: ignore[arg-type]


def misspelt_page_method(area: LessonsArea) -> None:
    print(area.lisitng)  # type: ignore[attr-defined]
