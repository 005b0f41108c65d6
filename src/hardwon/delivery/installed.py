"""`installed` receipts: which versions are on this device, for each agent and channel."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from hardwon.agents.settings.entries import wired_agents
from hardwon.agents.settings.install import detected_agents
from hardwon.core.item import Item
from hardwon.core.text import digest
from hardwon.delivery.loaded import in_plugins
from hardwon.delivery.plugin import note_program
from hardwon.store.event_types import LessonReceipt
from hardwon.store.index.reader import Index
from hardwon.store.layout import Layout
from hardwon.store.package_store import may_be_for
from hardwon.store.spool.events import Spool
from hardwon.system import files

_Installed = tuple[str, str, str]  # Channel, lesson and version.


def record_installed(layout: Layout, index: Index) -> None:
    """One receipt for each version that is new since the last call."""
    if "claude-code" in wired_agents(layout):
        note_program(layout)
    memo = os.path.join(layout.local, "installed.json")
    known = files.read_state(memo)
    present: dict[str, list[str]] = {}
    news: dict[str, list[LessonReceipt]] = {}
    for agent, installed in installed_by_agent(layout, index).items():
        keys = {digest(" ".join((agent, *each)), 16): each for each in installed}
        present[agent] = list(keys)
        recorded = set(known.get(agent, ()))
        news[agent] = [
            {"id": key, "lesson": id, "version": version, "channel": channel}
            for key, (channel, id, version) in keys.items()
            if key not in recorded
        ]
    if present != known:
        with Spool(layout, None) as spool:
            for agent, lessons in news.items():
                if lessons:
                    spool.append("installed", agent=agent, lessons=lessons)
        files.write_state(memo, present)


def installed_by_agent(layout: Layout, index: Index) -> dict[str, list[_Installed]]:
    wired, carriers = wired_agents(layout), index.meta("carried").values()
    items = index.all_items() if wired else []
    found: dict[str, list[_Installed]] = {}
    # A block or a skill folder also reaches an agent that has no hook.
    for agent in dict.fromkeys([*wired, *(detected_agents(layout) if carriers else ())]):
        loaded = [carrier for carrier in carriers if agent in carrier["agents"]]
        found[agent] = [
            (it["channel"], id, version) for it in loaded for id, version in it["lessons"].items()
        ]
        if agent in wired:
            in_files = {id for carrier in loaded for id in carrier["native"]}
            found[agent] += _otherwise(index, [item for item in items if item.id not in in_files], agent)
    if plugged := [("plugin", id, version) for id, version in in_plugins(layout)]:
        found.setdefault("claude-code", []).extend(plugged)
    return found


def _otherwise(index: Index, items: Sequence[Item], agent: str) -> Iterator[_Installed]:
    targeted = may_be_for(index.summary["package"], agent)
    for item in items:
        if item.status not in ("synced", "admitted") or (item.off and not item.required):
            continue
        if item.package and not targeted:
            continue
        withheld = item.kind == "skill" or not item.body or index.settings["deliver.admitted_only"]
        if agent in item.native.split():
            yield "native", item.id, item.version
        elif item.status == "admitted" or not withheld:
            yield "hook", item.id, item.version
