"""The manifest for each moment at which an attempt is told something. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core import manifest
from hardwon.core.manifest import Audience, Manifest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping, Sequence

    from hardwon.store.index import Index

CONSUMERS = ("run", "playbook", "estimator")


def audience_for(
    index: Index,
    agent: str,
    told: Container[str] = (),
    *,
    workflow: str | None = None,
    consumer: str = "run",
    switches: Mapping[str, bool] | None = None,
) -> Audience:
    """A workflow of None is the environment's, and an empty one is none."""
    budget = int(index.settings["deliver.max_chars"])
    if consumer == "estimator":  # A third, or what the required lessons need.
        required = manifest.budget_for(item for item in index.required_items() if item.kind != "skill")
        budget = min(budget, max(budget // 3, manifest.MIN_BUDGET, required))
    return Audience(
        agent,
        budget,
        workflow=(os.environ.get("HARDWON_WORKFLOW") if workflow is None else workflow) or None,
        admitted_only=index.settings["deliver.admitted_only"],
        lessons_only=consumer == "estimator",
        told=told,
        switches=switches,
    )


def at_start(index: Index, audience: Audience) -> Manifest:
    return _build(index, index.rows_everywhere(), audience, "for all of it")


def for_paths(index: Index, audience: Audience, paths: Sequence[str]) -> Manifest:
    by_path = {path: rows for path in paths if (rows := index.rows_on(path))}
    # Each path's closest lesson comes before any path's second.
    ranked = sorted(
        ((rank, row) for rows in by_path.values() for rank, row in enumerate(rows)), key=lambda it: it[0]
    )
    return _build(index, list(dict.fromkeys(row for _, row in ranked)), audience, f"for {', '.join(by_path)}")


def for_prompt(index: Index, audience: Audience, prompt: str) -> Manifest:
    from hardwon.recall.prompt import rank_prompt

    limit = int(index.settings["deliver.prompt_lessons"])
    return _build(index, rank_prompt(index, prompt), audience, "that match the prompt", limit)


def _build(
    index: Index, rows: Sequence[int], audience: Audience, occasion: str, limit: int | None = None
) -> Manifest:
    items = index.items(rows) if rows else []
    return manifest.build(items, index.namesakes(items), audience, occasion, limit)
