"""Which scope it takes to write each of a project's records."""

from __future__ import annotations

from hardwon.server.people.access import ADMIN, REVIEW, Caller
from hardwon.server.records.working_copy import ORG, Key
from hardwon.store.layout import FOLDER
from hardwon.team.push.paths import as_any_disk_reads

_FOR_ADMINS = ("skills", "playbooks", "workflows", "recipe", "config.toml")


def _on_shelf(key: Key) -> str:
    """The first part of its path in a shelf, such as `lessons`. Empty for the repository's other files."""
    shelf, path = key
    first, *rest = map(as_any_disk_reads, path.split("/"))
    if shelf == ORG:
        return first
    return rest[0] if first == FOLDER and rest else ""


def is_review(key: Key) -> bool:
    return _on_shelf(key) == "reviews"


def check_allowed(caller: Caller, written: list[Key]) -> None:
    """By what was really written, so that no form is a way around a route's own check."""
    for key in written:
        if key[0] == ORG:
            caller.require_all_projects()
        if is_review(key):
            caller.require(REVIEW)
        elif _on_shelf(key) in _FOR_ADMINS:
            caller.require(ADMIN)
