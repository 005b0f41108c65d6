"""What an attempt was really told, as its hook recorded it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hardwon.delivery.fitting import UNTRIMMED
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import Ledger, Recorded, open_ledger
from hardwon.store.spool.events import stored_text


@dataclass(frozen=True, slots=True)
class Telling:
    at: str
    occasion: str
    digest: str
    tokens: int
    text: str | None  # None if the stored copy was deleted.
    trimmed: list[str]  # The first of those left out for space.
    omitted: int


@dataclass(frozen=True, slots=True)
class Told:
    attempt: dict[str, Any]
    tellings: list[Telling]
    receipts: list[Recorded]  # delivered and exposed.

    def to_json(self) -> dict[str, Any]:
        selected = [
            {"id": it.lesson, "version": it.version, "form": it.data.get("form", "whole"), "at": it.at}
            for it in self.receipts
            if it.kind == "delivered"
        ]
        shortened = [(it["id"], it["form"]) for it in selected if it["form"] not in UNTRIMMED]
        omitted = [(id, "nothing") for each in self.tellings for id in each.trimmed]
        return {
            "attempt": self.attempt["id"],
            **{name: self.attempt.get(name) for name in ("agent", "workflow", "parent")},
            "text": "\n\n".join(each.text for each in self.tellings if each.text),
            "tokens": sum(each.tokens for each in self.tellings),
            "manifests": [
                {name: getattr(each, name) for name in Telling.__slots__} for each in self.tellings
            ],
            "selected": selected,
            "trimmed": [{"id": id, "reason": "over budget", "to": form} for id, form in omitted + shortened],
        }


def told_to(layout: Layout, attempt: str) -> Told:
    """`attempt` may be the start of an id."""
    with open_ledger(layout) as ledger:
        return told_in(ledger, layout, attempt)


def told_in(ledger: Ledger, layout: Layout, attempt: str) -> Told:
    known = ledger.attempt(attempt)
    manifests = ledger.events(("manifest",), attempt=known["id"])
    receipts = ledger.events(("delivered", "exposed"), attempt=known["id"])
    tellings = [
        Telling(
            event.at,
            event.data["occasion"],
            event.data["digest"],
            event.data["tokens"],
            stored_text(layout, event.data["digest"]),
            event.data.get("trimmed", []),
            event.data.get("omitted", 0),
        )
        for event in manifests
    ]
    return Told(known, tellings, receipts)
