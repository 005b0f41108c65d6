"""`installed` receipts: which versions are on this device, for each agent and channel."""

from __future__ import annotations

import os

from hardwon.core.manifest import Item
from hardwon.core.text import digest
from hardwon.deliver.settings import wired_agents
from hardwon.store import files
from hardwon.store.index import Index
from hardwon.store.layout import Layout
from hardwon.store.spool import Spool


def record_installed(layout: Layout, index: Index) -> None:
    """One receipt for each version that is new since the last call."""
    agents = wired_agents(layout)
    if not agents:
        return
    memo = os.path.join(layout.local, "installed.json")
    known = files.read_state(memo)
    items = index.all_items()
    present: dict[str, list[str]] = {}
    with Spool(layout, None) as spool:
        for agent in agents:
            channels = {item: channel for item in items if (channel := _channel(index, item, agent))}
            keys = {
                item: digest(f"{agent} {channel} {item.id} {item.version}", 16)
                for item, channel in channels.items()
            }
            present[agent] = list(keys.values())
            recorded = set(known.get(agent, ()))
            lessons = [
                {"id": key, "lesson": item.id, "version": item.version, "channel": channels[item]}
                for item, key in keys.items()
                if key not in recorded
            ]
            if lessons:
                spool.append("installed", agent=agent, lessons=lessons)
    if present != known:
        files.write_state(memo, present)


def _channel(index: Index, item: Item, agent: str) -> str | None:
    if item.status not in ("synced", "admitted") or item.off:
        return None
    if agent in item.native.split():
        return "native"
    withheld = item.kind == "skill" or index.settings["deliver.admitted_only"]
    return None if item.status == "synced" and withheld else "hook"
