"""Receipts go up."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BaseModel, Field

from hardwon.server.pooled.intake import take_in
from hardwon.server.requests.routing import InPath, Reporter, ThisNode, team_api
from hardwon.team.receipts.shapes import MOST_EVENTS

router = team_api()


class Batch(BaseModel):
    clone: str = Field(min_length=16, max_length=64, description="A secret that is kept with the ledger.")
    events: list[Any] = Field(max_length=MOST_EVENTS, description="Each is checked by itself.")
    texts: dict[Annotated[str, Field(max_length=64)], str] = Field(
        default={}, max_length=MOST_EVENTS, description="Guard sets and manifests, by their digests."
    )
    mark: str | None = Field(
        None,
        pattern=r"^[!-~]{1,64}$",
        description="Where the batch ends. Without one, the answer has the last.",
    )


@router.post("/projects/{project}/receipts")
def add_receipts(node: ThisNode, found: InPath, caller: Reporter, batch: Batch) -> dict[str, Any]:
    """An event is stored once, however often it is sent. A project that is at its quota refuses new ones."""
    return take_in(node, caller, found.id, batch.clone, batch.events, batch.texts, batch.mark)
