"""Puts the installed package's lessons and skills into the next index."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from graphlib import CycleError
from typing import Any

from hardwon.capture.state import TreeState
from hardwon.core.review import standing
from hardwon.store.layout import Layout
from hardwon.store.shelf import Shelf
from hardwon.store.workspace import package_shelf, shelf_at

PACKAGE = "package"


def stamp_of(state: TreeState, id: str, item: Mapping[str, Any]) -> str:
    """The same in every version of the package that leaves the item as it was."""
    assert state.package
    own = state.shelved.get(f"repo/{id}", "")
    return f"{state.package['lineage']} {state.package['origin']} {item['digest']} {own}"


def shelf_for(layout: Layout, state: TreeState, id: str, item: Mapping[str, Any]) -> Shelf:
    """The repository's decision beats a package, unless the organisation requires the item. A proposal does not."""
    assert state.package
    if f"repo/{id}" in state.shelved and not item["binding"]:
        own = shelf_at(layout, "repo", layout.shelf)
        with suppress(CycleError):
            if standing(own.reviews(id)[0]).decided:
                return own
    return package_shelf(layout, state.package, item["shelf"])
