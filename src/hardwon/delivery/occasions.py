"""The manifest for each moment at which an attempt is told something. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core.item import MIN_BUDGET, Item
from hardwon.delivery import manifest
from hardwon.delivery.excerpts import START_BYTES
from hardwon.delivery.manifest import Audience, Manifest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping, Sequence

    from hardwon.store.index.reader import Index

CONSUMERS = ("run", "playbook", "estimator")
_REQUEST_CHARS = (
    220  # Less than `room_for_items` sets aside for an occasion's words, so required items still fit.
)


def audience_for(
    index: Index,
    agent: str,
    told: Container[str] = (),
    *,
    loader: str | None = None,
    workflow: str | None = None,
    consumer: str = "run",
    switches: Mapping[str, bool] | None = None,
) -> Audience:
    """A workflow of None is the environment's, and an empty one is none. The default loader is the agent."""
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
        loader=loader,
        workflow=workflow,
        admitted_only=index.settings["deliver.admitted_only"],
        lessons_only=consumer == "estimator",
        told=told,
        switches=switches,
        targeted=targeted,
        has_own_file=(loader or agent) in index.meta("tellable")["with_own_file"],
        whole_sections=index.settings["deliver.whole_sections"],
    )


def asks_to_propose(index: Index) -> bool:
    """Whether a start opens with the hook's request to propose lessons. Lessons come first."""
    has_room = index.settings["deliver.max_chars"] >= MIN_BUDGET + _REQUEST_CHARS
    return has_room and index.settings["learn.remind"]


def at_start(index: Index, audience: Audience) -> Manifest:
    if asks_to_propose(index):  # The same room whether or not it is said, so that a preview is exact.
        audience = audience.within(int(index.settings["deliver.max_chars"]) - _REQUEST_CHARS)

    def manifest_of(items: list[Item]) -> Manifest:
        most_bytes = START_BYTES if audience.rules_only else None
        return manifest.build(items, index.namesakes(items), audience, "for all of it", most_bytes=most_bytes)

    written = index.items(index.rows_everywhere())
    without_map, repo_map = manifest_of(written), _repo_map(index)
    if repo_map is None:
        return without_map
    with_map = manifest_of([*written, repo_map])
    beside_map = [each.text for each in with_map.selected if each.item is not repo_map]
    if beside_map == [each.text for each in without_map.selected]:  # What people wrote comes first.
        return with_map
    without_map.left_out.append((repo_map, "over budget"))
    return without_map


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
