"""Recognises the blocks and skill pages that we wrote, and what in them is still up to date."""

from __future__ import annotations

from collections.abc import Mapping

from hardwon.core.errors import HardwonError
from hardwon.core.text import digest
from hardwon.delivery import channels
from hardwon.store.index.meta import Carrier, SourceFile
from hardwon.store.index.reader import Index
from hardwon.sync.instructions.file_names import SKILL, served_folder, source_rank
from hardwon.sync.instructions.header import read_header
from hardwon.sync.instructions.managed_block import block_in
from hardwon.sync.instructions.reader import read_instructions


def is_our_page(text: str) -> bool:
    header = read_header(text)[0]
    return header is not None and header.generated_by == "hardwon"


def channel_facts(path: str, text: str) -> SourceFile:
    """What the index remembers of an instruction file that is one of our channels."""
    if "hardwon" not in text:
        return {}
    if source_rank(path) == SKILL:
        return {"channel": "skill-folder", "at_start": not served_folder(path)} if is_our_page(text) else {}
    try:
        block = block_in(text)
    except HardwonError:
        block = ""
    if block is None:
        return {}
    # What stands in a file that is loaded only for some paths has not reached every attempt.
    probe = read_instructions(path, f"{text}\n\nprobe")[-1:]
    at_start = any(not lesson.paths and not lesson.on_request for lesson in probe)
    return {"channel": "block", "at_start": at_start, "block": block}


def carried(
    index: Index, sources: Mapping[str, SourceFile], loaders: Mapping[str, set[str]]
) -> dict[str, Carrier]:
    """What each such file holds. `loaders` has the agents that load each instruction file by themselves."""
    ours = {path: source for path, source in sources.items() if "channel" in source}
    items = channels.shared_items(index) if ours else []
    pages = {digest(channels.skill_page(item)): [item] for item in items if item.kind == "skill"}
    found: dict[str, Carrier] = {}
    for path, source in ours.items():
        if source["channel"] == "block":
            exported = [item for item in items if f"\n{channels.block_entry(item)}\n" in source["block"]]
        else:
            exported = pages.get(source["digest"], [])
        # A client shows only the description of a skill in a folder, and a required one must arrive whole.
        suffices = (item for item in exported if source["channel"] == "block" or not item.required)
        found[path] = {
            "channel": source["channel"],
            "lessons": {item.id: item.version for item in exported},
            "native": [item.id for item in suffices if source["at_start"]],
            "agents": sorted(loaders[path]),
        }
    return found
