"""A brief for an agent at work, which reads it a page at a time."""

from __future__ import annotations

import json
import os

from hardwon.core import fence
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted, tokens
from hardwon.learn.by_model.asking import brief_for
from hardwon.learn.by_model.handed_out import await_answer, hand_out
from hardwon.learn.by_model.source import Source
from hardwon.learn.by_model.sources import open_source
from hardwon.store.workspace import Workspace
from hardwon.system import files


def page_of_brief(workspace: Workspace, name: str, offset: int, room: int) -> str:
    """The brief is kept between pages: its source may change meanwhile, and is slow to read."""
    path = os.path.join(workspace.layout.shared, "brief-being-read.json")
    kept = files.read_state(path) if offset else {}
    if kept.get("source") != name:
        source = open_source(workspace, name)
        text, keys = _first_batch(workspace, source)
        if not text:
            return f"No {source.noun} waits for a draft."
        kept = {"source": name, "text": text, "keys": keys}
        files.write_atomically(path, json.dumps(kept).encode(), durable=False, mode=0o600)

    whole: str = kept["text"]
    if not 0 <= offset < len(whole):
        raise HardwonError(f"The offset is not within 0 to {len(whole) - 1}.", "Leave it out to start over.")
    page = fence.cut(whole[offset:], room)
    end = offset + len(page)
    if end < len(whole):
        same_source = "" if name == "rules" else "the same source and "
        return f"{page}\nThere is more: first call `brief` with {same_source}offset {end}."
    await_answer(workspace.layout, kept["keys"])  # Only now: an answer cannot cover what was never read.
    files.remove(path)
    return page


def _first_batch(workspace: Workspace, source: Source) -> tuple[str, list[str]]:
    """Its brief, and the keys that one answer covers."""
    waiting = source.waiting(workspace)
    if not waiting:
        return "", []
    batch = next(source.batches(waiting, "mcp"))
    hand_out(workspace.layout, batch)
    text = brief_for(workspace, source, batch, "mcp")
    text = f"This brief holds {source.describe(batch)}: about {tokens(text):,} tokens.\n\n{text}"
    if source.name == "rules":
        text += "\nAlso decline a rule whose `drafted` guards miss nothing, or it will come again."
    if later := len(waiting) - len(batch):
        text += f"\nWhen these are answered, call `brief` again for {counted(later, f'more {source.noun}')}."
    return text, [] if source.answers_each_item else [item.key for item in batch]
