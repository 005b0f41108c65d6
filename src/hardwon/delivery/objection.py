"""What an agent reads when a guard fires. The hook imports this."""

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

SENT_BACK = "Before you finish: your changes break the rule below. Mend that, or say why it must stay."
_MOST_LESSONS = 3
_MOST_PLACES = 5


def opening_for(hits: Sequence[Hit], *, denied: bool) -> str:
    """It claims no earlier mistake: a guard may come from a written rule that nobody has broken yet."""
    is_command = all(hit.active.guard.type == "command" or hit.active.guard.is_duty for hit in hits)
    if denied and is_command:
        return "hardwon refused this command, so none of it ran: it breaks the rule below."
    if denied:
        return "hardwon refused this change, so nothing was written or run: it breaks the rule below."
    if is_command:
        return "hardwon let this command through, but it seems to break the rule below. Keep to the rule from now on."
    return (
        "hardwon let this change through, but it seems to break the rule below. Mend it unless you meant it."
    )


def objection(index: Index, hits: Sequence[Hit], opening: str, closing: str | None = None) -> Manifest:
    """Holds no line of the file, because manifests are stored and file contents are not."""
    by_lesson: dict[str, list[Hit]] = {}
    for hit in hits:
        by_lesson.setdefault(hit.active.lesson, []).append(hit)
    shown = list(by_lesson.items())[:_MOST_LESSONS]
    closing = closing or _closing(hits)
    if len(by_lesson) > len(shown):
        closing = f"{len(by_lesson) - len(shown)} more guards fired. {closing}"
    budget = int(index.settings["deliver.max_chars"])
    share = (budget - fence.OVERHEAD - len(opening) - len(closing)) // len(shown) - 4
    manifest = Manifest()
    for id, found in shown:
        item = index.item(id)
        places = ", ".join(map(_place, found[:_MOST_PLACES]))
        good = found[0].active.guard.examples[1].strip()
        details = f"\nFound at: {places}" + (", …" if found[_MOST_PLACES:] else "")
        details += f"\nThis passes:\n{good}" if good else ""
        if found[0].active.guard.is_duty:
            from hardwon.delivery.duty_notice import what_to_do

            details = what_to_do(found[0])
        details = fence.cut(fence.inert(details), share // 2)
        room = share - fence.size(details)
        form = "whole" if fence.size(render(item)) <= room else "cut"
        manifest.selected.append(Selected(item, form, render(item, form, room) + details))
    parts = [opening, *(each.text for each in manifest.selected), closing]
    manifest.text, manifest.digest = fence.fenced("\n\n".join(parts))
    return manifest


def _place(hit: Hit) -> str:
    if hit.active.guard.type == "path":
        return hit.path
    return f"{hit.path}:{hit.line}" if hit.path else "the command"


def _closing(hits: Sequence[Hit]) -> str:
    if waiting := next((hit.request for hit in hits if hit.request), None):
        return (
            "Your waiver counts only once a person grants it. Mend the line, or ask them to run "
            f"`hardwon review admit {waiting}` and then make the same change again."
        )
    if hits[0].active.guard.type == "path":
        return "If it must stay, say why in your answer."
    if hits[0].active.guard.type == "test":
        return f"Run {hits[0].active.guard.pattern} to see why it fails."
    how = f"For a real exception, add the comment `hardwon: allow {shorten(hits[0].active.lesson, 64)} <reason>`"
    return f"{how}; a person must grant it." if hits[0].active.guard.mode == "block" else f"{how}."
