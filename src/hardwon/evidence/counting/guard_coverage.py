"""Which guard versions cover what: from the sets that receipts name, and from the reviews."""

from __future__ import annotations

import functools
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from graphlib import CycleError
from typing import TYPE_CHECKING, NamedTuple

from hardwon.core import globs
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson
from hardwon.core.paths import applies
from hardwon.core.review import Review, standing
from hardwon.evidence.opportunity import Version
from hardwon.guards.active import in_scope
from hardwon.guards.languages import language_named
from hardwon.guards.paths import is_watched
from hardwon.store.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.core.guard import GuardType

FOREVER = "9999"  # Sorts after every time.


class Scope(NamedTuple):
    type: GuardType
    language: str | None
    globs: tuple[str, ...]

    def covers(self, path: str) -> bool:
        if self.type == "test":
            return applies(self.globs, path) and not path.startswith(".hardwon/")
        return in_scope(self.type, self.language, self.globs, path)


class TimeInForce(NamedTuple):
    """A time during which one version was admitted and switched on."""

    guard: Version
    scope: Scope
    since: str
    until: str


class GuardCoverage:
    """Answers from a receipt (`ran`) or, where there is none, from the reviews (`in_force`)."""

    def __init__(self, text_of: Callable[[str], str | None], terms: Sequence[TimeInForce]) -> None:
        self.terms = terms
        self.scopes = {term.guard: term.scope for term in terms}  # And of each set that has been read.
        self._text_of = text_of
        self._set = functools.lru_cache(maxsize=64)(self._read)
        self._on_file = functools.lru_cache(maxsize=20_000)(self._covering)

    def ran(
        self, digest: str, path: str, places: Sequence[str] = (), only: str | None = None
    ) -> tuple[Version, ...] | None:
        """Those of a recorded set that cover a path or, with no path, a command. None if the set is lost.

        `only` is the receipt's: the one type of guard that ran.
        """
        if path and not only:
            return self._on_file(digest, path)
        if (by_scope := self._set(digest)) is None:
            return None
        scopes = [scope for scope in by_scope if scope.type == (only or "command")]
        places = [path] if path else places
        # There is a receipt only if some guard covered the command, so a single scope must have.
        covering = (
            scope
            for scope in scopes
            if not scope.globs or not scopes[1:] or any(applies(scope.globs, place) for place in places)
        )
        return tuple(guard for scope in covering for guard in by_scope[scope])

    def in_force(self, at: str, path: str | None) -> tuple[Version, ...]:
        """Those that the reviews had in force at a time and that cover the path, if there is one."""
        current = (term for term in self.terms if term.since <= at < term.until)
        return tuple(term.guard for term in current if path is None or term.scope.covers(path))

    def due_before_edit(self, at: str, path: str) -> tuple[Version, ...]:
        """As `in_force`, with the `path` guards, which no later checkpoint makes up for."""
        current = (term for term in self.terms if term.since <= at < term.until and term.scope.type == "path")
        return self.in_force(at, path) + tuple(it.guard for it in current if is_watched(it.scope.globs, path))

    @property
    def has_tests(self) -> bool:
        return any(scope.type == "test" for scope in self.scopes.values())

    def is_test(self, guard: Version) -> bool:
        return guard in self.scopes and self.scopes[guard].type == "test"

    def _covering(self, digest: str, path: str) -> tuple[Version, ...] | None:
        if (by_scope := self._set(digest)) is None:
            return None
        return tuple(guard for scope, guards in by_scope.items() if scope.covers(path) for guard in guards)

    def _read(self, digest: str) -> dict[Scope, list[Version]] | None:
        by_scope = defaultdict(list)
        try:
            for each in json.loads(self._text_of(digest) or ""):
                guard = each["lesson"], each["version"]
                self.scopes[guard] = Scope(each["type"], each["language"], tuple(each["globs"]))
                by_scope[self.scopes[guard]].append(guard)
        except (ValueError, LookupError, TypeError):
            return None
        return by_scope


def scope_of(lesson: Lesson) -> Scope:
    assert lesson.guard
    language = lesson.guard.language and language_named(lesson.guard.language)
    return Scope(lesson.guard.type, language or None, tuple(globs.expand(lesson.paths)))


def reviewed_terms(workspace: Workspace, entries: Iterable[Entry]) -> list[tuple[TimeInForce, Lesson]]:
    """Each with the content that was in force."""
    found: list[tuple[TimeInForce, Lesson]] = []
    for entry in entries:
        if entry.lesson.guard and entry.status != "synced":
            with suppress(HardwonError, CycleError):  # The index has warned of both.
                found += _terms(workspace.shelf_of(entry.lesson).reviews(entry.lesson.id)[0])
    return found


def _terms(reviews: Sequence[Review]) -> Iterator[tuple[TimeInForce, Lesson]]:
    changes: list[tuple[str, Lesson | None]] = []
    for number, review in enumerate(reviews, 1):
        then = standing(reviews[:number])
        content = (
            then.decided.content if then.decided and then.status == "admitted" and not then.off else None
        )
        last = changes[-1][1] if changes else None
        if (content and content.version) != (last and last.version):
            changes.append((review.at, content))
    for (since, content), (until, _) in zip(changes, [*changes[1:], (FOREVER, None)], strict=False):
        if content and content.guard:
            yield TimeInForce((content.id, content.version), scope_of(content), since, until), content
