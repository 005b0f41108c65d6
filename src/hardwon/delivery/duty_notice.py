"""What an agent reads when a duty is due. The hook imports this."""

from __future__ import annotations

from hardwon.core import fence
from hardwon.core.text import shorten
from hardwon.delivery.fitting import Selected, render
from hardwon.delivery.manifest import Manifest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.guards.active import Hit
    from hardwon.store.index.reader import Index

REFUSED = "hardwon refused this call, so none of it ran. Do this first, then make the call again."
WARNED = "hardwon let this call through, but this was due before it. Do it now, or say why not."
SENT_BACK = "Before you finish: your changes call for this. Do it, or say why not."
AHEAD = "Your changes call for this. Do it after your last change, before you finish."
_LEAST_SHARE = 400  # Characters for one duty.


def duty_notice(index: Index, hits: Sequence[Hit], opening: str) -> Manifest:
    """Those that find no room are counted, and come at the next occasion."""
    closing = _way_out(hits) if opening == REFUSED else ""
    budget = int(index.settings["deliver.max_chars"]) - fence.OVERHEAD - len(opening) - len(closing) - 40
    shown = hits[: max(budget // _LEAST_SHARE, 1)]
    if len(hits) > len(shown):
        closing = f"{len(hits) - len(shown)} more are due. {closing}".strip()
    share = budget // len(shown) - 4
    manifest = Manifest()
    for hit in shown:
        item = index.item(hit.active.lesson)
        details = fence.cut(fence.inert(what_to_do(hit)), share // 2)
        room = share - fence.size(details)
        form = "whole" if fence.size(render(item)) <= room else "cut"
        manifest.selected.append(Selected(item, form, render(item, form, room) + details))
    parts = [opening, *(each.text for each in manifest.selected), closing]
    manifest.text, manifest.digest = fence.fenced("\n\n".join(filter(None, parts)))
    return manifest


def what_to_do(hit: Hit) -> str:
    guard = hit.active.guard
    good = guard.good.strip()
    if guard.type == "run":
        task = f"Run: {good}"
    elif good == guard.pattern:
        task = f"Change: {good}"
    else:
        task = f"Change a file that matches {guard.pattern}, such as {good}"
    return f"\n{task}\n{hit.text}"


def _way_out(hits: Sequence[Hit]) -> str:
    if waiting := next((hit.request for hit in hits if hit.request), None):
        return (
            "Your waiver counts only once a person grants it. Do what is due, or ask them to run "
            f"`hardwon review admit {waiting}` and then make the same call again."
        )
    comment = f"# hardwon: allow {shorten(hits[0].active.lesson, 64)} <reason>"
    return f"For a real exception, end the command with `{comment}`; a person must grant it."
