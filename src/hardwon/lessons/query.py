"""What a list of lessons can be narrowed by."""

from __future__ import annotations

from dataclasses import dataclass

FLAGS = {
    "guarded": "Has a guard",
    "stale": "Stale",
    "pending": "Revision pending",
    "needs-revision": "Needs revision",
    "conflict": "Reviews conflict",
}


@dataclass(frozen=True, slots=True)
class LessonQuery:
    words: str = ""
    status: str = ""  # Empty for all but the rejected and the retracted.
    kind: str = ""
    scope: str = ""
    flag: str = ""
    under: str = ""  # A folder, a file or `file::symbol`.


@dataclass(frozen=True, slots=True)
class Branch:
    """A folder, file or symbol, and how many lessons apply there or cite it."""

    name: str
    path: str
    lessons: int
    is_folder: bool = False
