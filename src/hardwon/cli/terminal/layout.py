"""Text for a terminal."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from datetime import datetime

import click

from hardwon.core import display
from hardwon.system.files import now

_WIDEST_COLUMN = 64  # A wider cell pushes only its own row out.


class Styled(str):
    """Text that is already safe to print, and may hold our own colours."""


def printable(text: str) -> str:
    return text if isinstance(text, Styled) else display.visible(text)


def style(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> Styled:
    return Styled(text and click.style(printable(text), fg=colour, bold=bold or None, dim=dim or None))


def line(*parts: str, gap: str = " ") -> Styled:
    return Styled(gap.join(printable(part) for part in parts if part))


def indented(text: str, by: int = 2) -> list[str]:
    return [" " * by + each if each else "" for each in text.split("\n")]


def table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> list[Styled]:
    cells = [[printable(cell) for cell in row] for row in rows]
    if header and cells:
        cells.insert(0, [style(title, dim=True) for title in header])
    widths = [
        max((width for width in map(_width, column) if width <= _WIDEST_COLUMN), default=0)
        for column in zip(*cells, strict=True)
    ]
    padded = (
        [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in cells
    )
    return [Styled("  ".join(row).rstrip()) for row in padded]


def _width(cell: str) -> int:
    plain = click.unstyle(cell)
    return (
        len(plain)
        if plain.isascii()
        else sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in plain)
    )


def ago(at: str) -> str:
    return display.ago(at, now())


def clock(at: str) -> str:
    """In the reader's time zone."""
    try:
        return datetime.fromisoformat(at).astimezone().strftime("%Y-%m-%d %H:%M:%S")
    except ValueError:
        return at
