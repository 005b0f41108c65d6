"""Records what an attempt was told, and recalls it. The hook imports this."""

from __future__ import annotations

from hardwon.core.text import digest, tokens
from hardwon.store.spool.events import store_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.delivery.manifest import Manifest
    from hardwon.store.event_types import LessonReceipt
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool

_MOST_NAMED = 20


def already_told(spool: Spool) -> set[str]:
    """Twins of what is still in the attempt's context."""
    events = spool.events("delivered", since="compacted")
    return {twin for event in events for lesson in event["lessons"] for twin in lesson["twin"].split()}


def record_told(layout: Layout, spool: Spool, manifest: Manifest, occasion: str, model: str | None) -> None:
    store_text(layout, manifest.digest, manifest.text)
    trimmed = [item.id for item, reason in manifest.left_out if reason == "over budget"]
    spool.append(
        "manifest",
        digest=manifest.digest,
        occasion=occasion,
        tokens=tokens(manifest.text),
        trimmed=trimmed[:_MOST_NAMED],
        omitted=len(trimmed) or None,
    )
    lessons = []
    for told in manifest.selected:
        receipt: LessonReceipt = {
            "lesson": told.item.id,
            "version": told.item.version,
            "twin": " ".join(told.twins),
            "tokens": tokens(told.text),
        }
        if told.form != "whole":
            receipt["form"] = told.form
        lessons.append(receipt)
    spool.append(
        "delivered", channel="hook", manifest=manifest.digest, occasion=occasion, model=model, lessons=lessons
    )


def record_said(layout: Layout, spool: Spool, text: str, occasion: str) -> None:
    """A text that holds no lesson, such as a protected path's refusal. It never leaves the device."""
    name = digest(text)
    store_text(layout, name, text)
    spool.append("manifest", digest=name, occasion=occasion, tokens=tokens(text))
