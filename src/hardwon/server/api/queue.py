"""The review queue, for scripts."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from hardwon.core.errors import RefusedError
from hardwon.core.text import digest
from hardwon.server.overrides import ServerInbox
from hardwon.server.packages.waiting import waiting_notice
from hardwon.server.place import ProjectPlace
from hardwon.server.requests.routing import InPath, Reader, Reviewer, ThisNode, team_api
from hardwon.web.pages.inbox import Card

router = team_api()


class QueueDecision(BaseModel):
    id: str = Field(max_length=300, description="Of an item of the queue, in full.")
    decision: Literal["admit", "reject", "expire", "forget"]
    version: str = Field(max_length=64, description="The item's, as the queue listed it.")
    reason: str = Field("", max_length=4000, description="Needed to reject or expire.")
    mode: Literal["warn", "block"] | None = Field(None, description="With `admit`, sets the guard's mode.")


@router.get("/projects/{project}/queue")
def list_queue(
    node: ThisNode,
    found: InPath,
    caller: Reader,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> dict[str, Any]:
    """Each item has the `lessons` that a decision would cover, as they would be admitted."""
    inbox = ServerInbox(ProjectPlace(node, caller, found, [], None))
    items, warnings = inbox.items()
    cards = (inbox.card(item.id, whole=False) for item in items[offset : offset + limit])
    return {"items": [_listed(card) for card in cards], "total": len(items), "warnings": warnings}


@router.post("/projects/{project}/queue/decide")
def decide(node: ThisNode, found: InPath, caller: Reviewer, given: QueueDecision) -> dict[str, str | None]:
    """Refused with 409 if the item has changed since that version. `waits` says so if a rollout holds it back."""
    with node.changing(found, caller, "inbox.decide") as change:
        inbox = ServerInbox(ProjectPlace(node, caller, found, [], change))
        card = inbox.card(given.id, whole=False)
        if given.version != _version(card):
            raise RefusedError("This has changed since you read it.", "List the queue, and decide again.")
        settled = inbox.decide([card], given.decision, given.reason, None, given.mode)
        return {
            "id": given.id,
            "outcome": " ".join(f"{each['id']}: {each['outcome']}." for each in settled),
            "waits": waiting_notice(change),
        }


def _listed(card: Card) -> dict[str, Any]:
    offered = [each for each in (card.lesson, *card.skills) if each]
    lessons = [*(each.lesson for each in offered), *card.stands_for]
    return {name: getattr(card.item, name) for name in ("id", "kind", "title")} | {
        "version": _version(card),
        "lessons": [each.to_dict() | {"version": each.version} for each in lessons],
        "replaces": [
            {"lesson": each.lesson.id, "path": piece.section.source_path, "text": piece.text}
            for each in offered
            for piece in each.replaced
        ],
        "obstacle": card.lesson and card.lesson.obstacle,
    }


def _version(card: Card) -> str:
    """A lesson's stamp, or else a digest of all that the item covers."""
    versions = sorted(card.seen.values())
    return versions[0] if len(versions) == 1 else digest(" ".join((card.item.id, *versions)))
