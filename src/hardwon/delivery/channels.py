"""What travels in files rather than by hook, and how each channel words it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from hardwon.core import front_matter
from hardwon.core.entry import Entry
from hardwon.core.item import MAX_DESCRIPTION, Item
from hardwon.core.lesson import canonical
from hardwon.core.text import shorten
from hardwon.delivery import manifest, plugin
from hardwon.delivery.fitting import render
from hardwon.delivery.manifest import Audience, Manifest
from hardwon.store.index.builder import item_of
from hardwon.store.index.entries import shelved_entries
from hardwon.store.index.reader import Index
from hardwon.store.package_store import why_not_for

BEGIN, END = "<!-- hardwon:begin", "<!-- hardwon:end"
PLUGIN_MANIFEST, PLUGIN_HOOKS = ".claude-plugin/plugin.json", "hooks/hooks.json"
PLUGIN_MARK = "generated-by-hardwon"


def shared_items(index: Index, channel: str | None = None) -> list[Item]:
    """What everyone in the repository gets, so nothing of one user or workflow. Lessons come first."""
    entries = [
        entry
        for entry in shelved_entries(index)
        if entry.status == "admitted" and entry.lesson.scope in ("org", "repo")
    ]
    # Any agent may load a file, so a package that is only for some stays out.
    withheld = channel and why_not_for(index.summary["package"], channel, "", None, None)
    if withheld:
        entries = [entry for entry in entries if not index.item(entry.lesson.id).package]
    items = [_with_paths(entry) for entry in entries]
    winners = manifest.closest_by_name(items, None)
    told = (item for item in items if not manifest.reason_to_withhold(item, winners, Audience("", 0)))
    return sorted(told, key=lambda item: item.kind == "skill")


def _with_paths(entry: Entry) -> Item:
    """A file is loaded whatever the agent works on, so the text has to say where it applies."""
    item = item_of(entry)
    item.twin = " ".join(entry.lesson.text.split())
    if entry.lesson.paths and not item.is_switch:
        item.body += f"\n\nApplies only to: {', '.join(f'`{glob}`' for glob in entry.lesson.paths)}"
    return item


def block(items: Sequence[Item]) -> str:
    opening = f"{BEGIN} (written by `hardwon export --block`; edits between these marks are lost) -->\n"
    intro = "## Lessons kept for this repository\n\nWhen one shapes your work, cite its [id].\n"
    body = f"{intro}{''.join(map(block_entry, items))}\n" if items else ""
    return f"{opening}{body}{END} -->"


def block_entry(item: Item) -> str:
    """Quoted, so that a heading or an open code fence in the text ends with it."""
    text = re.sub("<(?=!-- hardwon:|/?claude-mem-context>)", "&lt;", render(item))
    return "\n" + "".join(f"> {line}".rstrip() + "\n" for line in text.split("\n"))


def skill_page(item: Item) -> str:
    header = {
        "name": item.name,
        "description": shorten(item.description or item.body, MAX_DESCRIPTION),
        "metadata": {
            "generated-by": "hardwon",
            "id": front_matter.Quoted(item.id),
            "version": front_matter.Quoted(item.version),
        },
    }
    return front_matter.join(header, canonical(item.body))


def plugin_files(name: str, told: Manifest) -> dict[str, str]:
    """All of a Claude Code plugin but its skills. It needs no hardwon where it runs."""
    about = {
        "name": name,
        "description": "Lessons and skills that people admitted with hardwon.",
        "keywords": [PLUGIN_MARK],
    }
    tell = {"type": "command", "command": plugin.COMMAND}
    hooks = {"hooks": {"SessionStart": [{"hooks": [tell]}]}}
    telling = {
        PLUGIN_HOOKS: json.dumps(hooks, indent=2) + "\n",
        plugin.LESSONS: told.text + "\n",
        plugin.ENTRIES: plugin.entries_text(told.selected),
    }
    return {PLUGIN_MANIFEST: json.dumps(about, indent=2) + "\n"} | (telling if told.text else {})
