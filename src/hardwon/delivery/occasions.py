"""The manifest for each moment at which an attempt is told something. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core.item import MIN_BUDGET, Item
from hardwon.delivery import manifest
from hardwon.delivery.manifest import Audience, Manifest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping, Sequence

    from hardwon.store.index.reader import Index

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
        budget = min(budget, max(budget // 3, MIN_BUDGET, required))
    workflow = (os.environ.get("HARDWON_WORKFLOW") if workflow is None else workflow) or None
    targeted = not index.without_package
    if targeted and index.summary["package"]:
        from hardwon.store.package_store import may_be_for

        targeted = may_be_for(index.summary["package"], agent, workflow or "")
    return Audience(
        agent,
        budget,
        workflow=workflow,
        admitted_only=index.settings["deliver.admitted_only"],
        lessons_only=consumer == "estimator",
        told=told,
        switches=switches,
        targeted=targeted,
    )


def at_start(index: Index, audience: Audience) -> Manifest:
    rows, occasion = index.rows_everywhere(), "for all of it"
    repo_map = _repo_map(index)
    if repo_map is None:
        return _build(index, rows, audience, occasion)
    items = [*index.items(rows), repo_map]
    built = manifest.build(items, index.namesakes(items), audience, occasion)
    if any(item is not repo_map for item, _ in built.trimmed):  # What people wrote comes first.
        reason = next((reason for item, reason in built.left_out if item is repo_map), "over budget")
        built = _build(index, rows, audience, occasion)
        built.left_out.append((repo_map, reason))
    return built


def _repo_map(index: Index) -> Item | None:
    """It is not in the index, so any skill or switch of its name stands above it."""
    if not index.settings["profile.repo_map"]:
        return None
    from hardwon.store.layout import find_layout
    from hardwon.store.repo_map import RepoMap

    found = RepoMap(find_layout(os.path.dirname(index.summary["shelves"]["repo"])))
    return found.item() if found.text else None


def for_paths(index: Index, audience: Audience, paths: Sequence[str]) -> Manifest:
    by_path = {path: rows for path in paths if (rows := index.rows_on(path))}
    # Each path's closest lesson comes before any path's second.
    ranked = sorted(
        ((rank, row) for rows in by_path.values() for rank, row in enumerate(rows)), key=lambda it: it[0]
    )
    return _build(index, list(dict.fromkeys(row for _, row in ranked)), audience, f"for {', '.join(by_path)}")


def for_prompt(index: Index, audience: Audience, prompt: str) -> Manifest:
    from hardwon.search.prompt import rank_prompt

    limit = int(index.settings["deliver.prompt_lessons"])
    return _build(index, rank_prompt(index, prompt), audience, "that match the prompt", limit)


def _build(
    index: Index, rows: Sequence[int], audience: Audience, occasion: str, limit: int | None = None
) -> Manifest:
    items = index.items(rows) if rows else []
    return manifest.build(items, index.namesakes(items), audience, occasion, limit)
