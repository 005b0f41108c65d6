"""Chooses between the installed package and the repository's files, for the next index.

A pull copies the server's reviews into the repository, and git then takes them to clones that are due another version.
So in a bound clone such a review counts only if the installed package carries it. A person's own always counts.
"""

from __future__ import annotations

from dataclasses import dataclass
from graphlib import CycleError

from hardwon.core.review import FROM_A_ROLLOUT, Review, standing
from hardwon.store.layout import Layout
from hardwon.store.package_store import items_of, server_reviews_of
from hardwon.store.shelf import Shelf
from hardwon.store.workspace import package_shelf, shelf_at
from hardwon.sync.tree_state import TreeState

PACKAGE = "package"


@dataclass(frozen=True, slots=True)
class Source:
    """Where one lesson is read from."""

    shelf: Shelf
    withdrawn: frozenset[str] | None = None  # Reviews that do not count. None leaves that to the shelf.
    package: str | None = (
        None  # Its origin, where a pulled review is in force: the package's target then applies.
    )


class Installed:
    def __init__(self, layout: Layout, state: TreeState) -> None:
        assert state.package
        self._layout, self._shelved, self._package = layout, state.shelved, state.package
        self._items = items_of(layout, state.package)
        self._reviews = server_reviews_of(layout, state.package)
        pulled = {id for id in self._reviews if f"repo/{id}" in state.shelved}
        self.ids = self._items.keys() | pulled  # Of the lessons that it has a say in.

    def stamp_of(self, id: str) -> str:
        """The same in every version of the package that leaves the lesson as it was."""
        digest = self._items[id]["digest"] if id in self._items else None
        own = self._shelved.get(f"repo/{id}", "")
        return f"{self._package['lineage']} {self._package['origin']} {digest} {self._reviews.get(id)} {own}"

    def source_of(self, id: str) -> Source:
        """A person's decision in the repository beats a package, unless the organisation requires the item."""
        item = self._items.get(id)
        packaged = item and Source(package_shelf(self._layout, self._package, item["shelf"]))
        if packaged and item and (item["binding"] or f"repo/{id}" not in self._shelved):
            return packaged
        own = shelf_at(self._layout, "repo", self._layout.shelf)
        reviews = own.reviews(id)[0]
        if id not in self._reviews:
            return Source(own) if _deciding(reviews, None) or not packaged else packaged

        carried, left_out = map(frozenset, self._reviews[id])
        names = {review.id for review in reviews if review.decision not in FROM_A_ROLLOUT}
        is_behind = names <= carried | left_out and not carried <= names
        deciding = None if is_behind else _deciding(reviews, left_out)
        if deciding is None:
            return packaged or Source(own, carried | left_out)
        if item and not _deciding(reviews, carried | left_out):  # Only the server has decided it.
            return Source(own, left_out, self._package["origin"])
        return Source(own, left_out)


def _deciding(reviews: list[Review], withdrawn: frozenset[str] | None) -> Review | None:
    try:
        return standing(reviews, withdrawn).decided
    except CycleError:
        return None
