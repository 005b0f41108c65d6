"""The API's shapes. An answer holds at least these keys, and the rest of what the command's --json has."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class _AtLeast(BaseModel):
    model_config = ConfigDict(extra="allow")


class Problem(_AtLeast):
    code: str
    problem: str
    next_action: str


class Failure(_AtLeast):
    error: Problem


class Lesson(_AtLeast):
    id: str
    title: str
    text: str
    kind: str
    status: str
    version: str
    scope: str
    paths: list[str]
    source_path: str | None
    guard: dict[str, str | bool] | None


class Lessons(_AtLeast):
    lessons: list[Lesson]


class LessonPage(Lessons):
    total: int
    warnings: list[str]


class Found(Lessons):
    by_meaning: bool
    notice: str | None


class NewLesson(_AtLeast):
    """Also takes the other keys of a line of `hardwon import`."""

    text: str
    paths: list[str] = Field(default=[], description="Globs from the repository's root.")
    guard: dict[str, Any] | None = None


class Case(_AtLeast):
    id: str
    title: str
    state: str
    severity: str


class CasePage(_AtLeast):
    cases: list[Case]
    total: int
    warnings: list[str]


class Selected(_AtLeast):
    id: str
    version: str
    form: str


class Manifest(_AtLeast):
    agent: str | None
    text: str
    tokens: int
    selected: list[Selected]


class Assessment(_AtLeast):
    assessed_at: str | None = Field(description="Null until a pass has run.")


class Cell(_AtLeast):
    lesson: str
    version: str | None
    task: str | None
    agent: str | None
    model: str | None
    numerator: int | None
    denominator: int | None
    unavailable: int | None
    state: str | None = Field(description="Null when there is a rate.")
    events: list[str]


class Report(Assessment):
    cells: list[Cell]
