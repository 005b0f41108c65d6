"""Keeps an agent's tools out of the paths that need a person's allowance. Loaded only where some do.

Those are the protected paths, and the paths on which a `path` guard in `block` mode has fired.
"""

from __future__ import annotations

from hardwon.core import fence
from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten
from hardwon.guards import allowances
from hardwon.guards.paths import is_protected
from hardwon.hook.protection.writes import Tree, names_of, writes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.agents.event import Event
    from hardwon.guards.active import Hit
    from hardwon.hook.protection.writes import Write
    from hardwon.store.layout import Layout
    from hardwon.store.requests import Request
    from hardwon.store.spool.events import Spool

_MOST_NAMED = 10


class Refusal:
    def __init__(self, paths: Sequence[str], advice: str) -> None:
        self.paths = paths  # Those that lack an allowance.
        self.advice = f"{advice} Do not write there in another way."

    @property
    def reason(self) -> str:
        """Where no lesson gives one."""
        return (
            "hardwon refused this change, so nothing was written or run: "
            f"a person has protected {named(self.paths)}. {self.advice}"
        )


def named(paths: Sequence[str]) -> str:
    shown = ", ".join(fence.inert(shorten(path, 200)) for path in paths[:_MOST_NAMED])
    return shown + (", …" if paths[_MOST_NAMED:] else "")


def protected_among(layout: Layout, writes: Sequence[Write], globs: Sequence[str]) -> list[str]:
    """A folder that is moved or deleted takes the protected files in it along."""
    tree = Tree(layout)
    found = []
    for write in writes:
        for name in names_of(layout, write.target):
            if is_protected(globs, name) or any(is_protected(globs, path) for path in tree.files_in(name)):
                found.append(name)
                break
    return list(dict.fromkeys(found))


def refusal(
    layout: Layout,
    spool: Spool,
    event: Event,
    protected: Sequence[str],
    blocks: Sequence[Hit],
    *,
    spend: bool,
) -> Refusal | None:
    """None if a person has allowed all of it, which waives the hits.

    `spend` is false for a call that another guard denies anyway.
    """
    paths = list(dict.fromkeys([*protected, *(hit.path for hit in blocks)]))
    if not paths:
        return None
    try:
        lacking = allowances.claim(layout, paths, event.attempt or None, spend=spend)
    except (HardwonError, OSError):  # An allowance that cannot be used up would last for ever.
        return Refusal(paths, "The request could not be put in the inbox, so ask them to make the change.")
    if lacking:
        return Refusal([request["path"] for request in lacking], _advice(lacking))
    for hit in blocks:
        hit.waiver, hit.waived = allowances.AS_WAIVER, True
    if spend:
        spool.append("allowed", paths=paths)
    return None


def after_allowed(layout: Layout, spool: Spool, event: Event) -> None:
    """Looks at what an allowed call wrote, now that it is over."""
    written = {path for write in writes_of(event) for path in names_of(layout, write.target)}
    allowed = {path for each in spool.events("allowed") for path in each["paths"]}
    try:
        if paths := sorted(written & allowed):
            allowances.note_left(layout, paths)
    except (HardwonError, OSError):
        pass


def _advice(lacking: Sequence[Request]) -> str:
    if refused := next((request for request in lacking if request["state"] == "refused"), None):
        answer = refused.get("answer")
        why = f": {fence.inert(shorten(answer, 300)).rstrip('.')}" if answer else ""
        return f"They have turned down your request{why}."
    ids = " ".join(request["id"] for request in lacking)
    return (
        f"A request waits in the inbox. Ask them to run `hardwon review admit {ids}`, which allows one write, "
        "and then make the whole change in one call."
    )
