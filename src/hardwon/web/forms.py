"""A posted form, and paging."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query, Request
from starlette.datastructures import FormData

from hardwon.core.text import unix_lines

PAGE_SIZE = 50
T = TypeVar("T")


class Form:
    def __init__(self, data: FormData) -> None:
        self._data = data

    def raw(self, name: str) -> str:
        """As typed, for code and patterns, in which spaces count."""
        return next(iter(self.each(name)), "")

    def text(self, name: str) -> str:
        return self.raw(name).strip()

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.raw(name).split("\n") if line.strip()]

    def each(self, name: str) -> list[str]:
        return [unix_lines(value) for value in self._data.getlist(name) if isinstance(value, str)]

    def flag(self, name: str) -> bool:
        return bool(self.raw(name))


async def _form(request: Request) -> Form:
    return Form(await request.form())


Posted = Annotated[Form, Depends(_form)]
PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**6)]


@dataclass(frozen=True, slots=True)
class Paged(Generic[T]):
    rows: Sequence[T]
    number: int
    total: int
    size: int = PAGE_SIZE

    @property
    def first(self) -> int:
        return offset(self.number, self.size) + 1

    @property
    def last(self) -> int:
        return offset(self.number, self.size) + len(self.rows)


def offset(number: int, size: int = PAGE_SIZE) -> int:
    return (number - 1) * size


def paged(rows: Sequence[T], number: int, size: int = PAGE_SIZE) -> Paged[T]:
    """A page past the end is the last one, never an empty list."""
    number = max(1, min(number, -(-len(rows) // size)))
    return Paged(rows[offset(number, size) : offset(number + 1, size)], number, len(rows), size)
