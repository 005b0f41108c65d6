"""What drafting passes around."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from hardwon.core.guard import Guard


class Reach(IntEnum):
    """How far the lesson of an edit usually carries."""

    PLACE = 0  # To this one place: a value or a variable was wrong here.
    LIBRARY = 1  # To other calls, if the callee is a library's. The project's own tests cover its own.
    IDIOM = 2  # To code that is written alike.
    INTERFACE = 3  # To every use of a function.


class Site(NamedTuple):
    path: str
    line: int  # From 1.
    text: str  # That whole line.


@dataclass(frozen=True, slots=True)
class Form:
    """One way to write an edit as an `ast` guard; not yet proved."""

    pattern: str
    language: str
    needles: tuple[str, ...] = ()  # Text that every match holds.
    paths: tuple[str, ...] = ()
    narrow: bool = False  # So close to the one site that it is no reason to offer a guard.


@dataclass(slots=True)
class Edit:
    """One change that has a known shape."""

    shape: str
    advice: str
    forms: list[Form]  # Loose to tight.
    old: str  # The code that changed.
    new: str
    line: int  # In the text before, from 1.
    target: str  # The name that the guard is about: a callee, an attribute, a constant.
    remedy: str  # The name that the fix brought in, or took out.
    reach: Reach
    path: str = ""
    incidental: bool = False  # It hangs on a variable's name or one call's value, whatever the message says.
    passes_variable: bool = False  # The option that it adds gets no constant.
    nearby: int = 0  # Tokens of other changes in the same function.

    @property
    def key(self) -> str:
        """Equal for the same edit made elsewhere."""
        loosest = self.forms[0]
        return "\n".join((self.shape, loosest.language, loosest.pattern, self.remedy))


@dataclass(slots=True)
class Comparison:
    """All that changed in one file."""

    edits: list[Edit] = field(default_factory=list)
    other: int = 0  # Tokens of changes with no known shape, but for comments, layout and imports.
    redefined: set[str] = field(default_factory=set)  # Names whose definition changed or went.
    introduced: set[str] = field(default_factory=set)  # Names that are newly defined.
    broken: bool = False  # Part of it does not parse.


@dataclass(frozen=True, slots=True)
class Candidate:
    guard: Guard
    paths: tuple[str, ...]
    shape: str
    advice: str  # Empty for a guard that was supplied.
    sites: tuple[Site, ...]  # The fixed lines that it fires on, in the parent.
    siblings: tuple[Site, ...]  # Where it still fires, at the commit.


@dataclass(frozen=True, slots=True)
class Drafted:
    candidates: tuple[Candidate, ...] = ()  # Loose to tight.
    recommended: int | None = None
    declined: str | None = None
    unread: tuple[str, ...] = ()
