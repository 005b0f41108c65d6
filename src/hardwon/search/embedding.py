"""Keeping a vector for every passage of every lesson, and comparing a query with them."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from hardwon.core.lesson import Lesson
from hardwon.core.text import shorten
from hardwon.search import lookups
from hardwon.search.model_files import NoModelError, model_files
from hardwon.search.vectors import Vectors
from hardwon.store.index.entries import entries_at
from hardwon.store.index.word_tables import searched_text
from hardwon.store.workspace import Workspace
from hardwon.system import files

if TYPE_CHECKING:
    from hardwon.search.model import Model

Progress = Callable[[int, int], None]  # Lessons embedded so far, of those that were missing.

_RECIPE = 2  # Of `passages`. Vectors made by another are not used.
_PASSAGE_CHARACTERS = 1000  # About as much as the model reads.
_MOST_PASSAGES = 24
_BATCH = 16


class Closeness(NamedTuple):
    closest: float
    opening: float

    @property
    def overall(self) -> float:
        """The closest passage alone favours long lessons. The opening says what a lesson is about."""
        return (self.closest + self.opening) / 2


class Embeddings:
    """Of the given rows, which are embedded in the given order. Raises NoModelError."""

    def __init__(self, workspace: Workspace, digests: Mapping[int, str], *, retry: bool = False) -> None:
        self._index = workspace.index
        self._digests = digests
        self._model = _load(retry)
        made_by = f"{self._model.key}/{_RECIPE}"
        hosted = workspace.layout.parts.vectors
        self._store = hosted.open(made_by) if hosted else Vectors(workspace.layout, made_by)
        saved = self._store.read(set(digests.values()))
        self._vectors = {digest: data for digest, data in saved.items() if self._model.is_whole(data)}
        self._unsaved = False
        self._remedy = hosted.remedy if hosted else "Run `hardwon sync --embed`."

    def fill(self, progress: Progress | None, seconds: float = math.inf) -> None:
        deadline = time.monotonic() + seconds
        missing = list(
            {digest: row for row, digest in self._digests.items() if digest not in self._vectors}.items()
        )
        for start in range(0, len(missing), _BATCH):
            batch = dict(missing[start : start + _BATCH])
            made: dict[str, bytes] = {}
            try:
                for digest, entry in zip(batch, entries_at(self._index, list(batch.values())), strict=True):
                    made[digest] = self._model.encode(passages(entry.lesson))
                    if progress:
                        progress(start + len(made), len(missing))
                    if time.monotonic() >= deadline:
                        return
            finally:  # Also at Ctrl-C.
                self._vectors |= made
                self._unsaved = self._unsaved or not self._store.write(made)

    def closeness(self, query: str) -> dict[int, Closeness]:
        """By row. A lesson that is not embedded yet is left out."""
        found = self._model.closeness(query, self._vectors)
        return {row: Closeness(*found[digest]) for row, digest in self._digests.items() if digest in found}

    @property
    def notice(self) -> str | None:
        done, total = sum(digest in self._vectors for digest in self._digests.values()), len(self._digests)
        notices = []
        if done < total:
            notices.append(
                f"Only {done:,} of {total:,} lessons are embedded; the rest were searched by words. "
                f"{self._remedy}"
            )
        if self._unsaved:
            notices.append(f"The embeddings could not be saved in {self._store.path}.")
        return " ".join(notices) or None


def embed_missing(workspace: Workspace, progress: Progress | None = None) -> str | None:
    """Embed every lesson that is not embedded yet. Returns what went wrong, if anything did."""
    try:
        embeddings = Embeddings(workspace, lookups.digests(workspace.index), retry=True)
    except NoModelError as error:
        return f"Nothing was embedded: {error}"
    embeddings.fill(progress)
    return embeddings.notice


def passages(lesson: Lesson) -> list[str]:
    """The model reads little at a time. Each piece of the body goes under the lesson's title."""
    title, _, body = searched_text(lesson)
    pieces = list(_pieces(body[: _MOST_PASSAGES * _PASSAGE_CHARACTERS])) or [""]
    return [f"{shorten(title, 120)}\n{piece}" for piece in pieces]


def _pieces(text: str) -> Iterator[str]:
    """Cut at the largest boundary that leaves a piece at least half full."""
    while len(text) > _PASSAGE_CHARACTERS:
        cuts = (text.rfind(mark, _PASSAGE_CHARACTERS // 2, _PASSAGE_CHARACTERS) for mark in _BOUNDARIES)
        cut = next((at + 1 for at in cuts if at > 0), _PASSAGE_CHARACTERS)
        yield text[:cut]
        text = text[cut:].lstrip()
    if text:
        yield text


_BOUNDARIES = ("\n#", "\n\n", "\n", ". ", "。", " ")


def _load(retry: bool) -> Model:
    tokenizer, weights = model_files(retry=retry)
    from hardwon.search.model import load

    return load(tokenizer, weights, files.stamp(tokenizer) + files.stamp(weights))
