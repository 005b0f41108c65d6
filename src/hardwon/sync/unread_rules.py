"""Finds files of rules that an instruction file sends its reader to, and that sync does not read."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from hardwon.core.markdown import without_code_blocks
from hardwon.store.index.reader import Index
from hardwon.store.layout import Layout
from hardwon.sync.instructions.file_names import source_rank
from hardwon.system import files
from hardwon.system.git.run import listed_files

_MOST_SUGGESTED = 5
_DOCUMENT = re.compile(r"(?<![\w./:-])[\w./-]{1,200}\.mdc?\b")
_SENDS = re.compile(r"\b(?:read|see|follow|consult|refer)\b", re.I)
_OF_RULES = re.compile(r"\b(?:follow|rules?|conventions?|guidelines?|standards?|style)\b", re.I)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")


def unread_rules(layout: Layout, index: Index) -> list[str]:
    """Only what is said for the whole repository counts, since a listed file applies to all of it."""
    sections = [item for item in index.items(index.rows_everywhere()) if item.status == "synced"]
    named = [path for item in sections for path in _sent_to(item.id.rpartition("#")[0], item.body)]
    known = {*index.meta("paths"), *index.meta("skipped"), *index.meta("imported")}
    unread = [path for path in dict.fromkeys(named) if path not in known and not source_rank(path)]
    listed = set(listed_files(layout.root)) if unread else ()
    return [path for path in unread if path in listed]


def _sent_to(source: str, text: str) -> Iterator[str]:
    """Each path as from the root, and as from the file that names it."""
    for sentence in _SENTENCE_END.split(without_code_blocks(text)):
        if ".md" in sentence and _SENDS.search(sentence) and _OF_RULES.search(sentence.replace("_", " ")):
            for written in _DOCUMENT.findall(sentence):
                yield posixpath.normpath(written.lstrip("/"))
                yield posixpath.normpath(posixpath.join(posixpath.dirname(source), written))


def not_yet_suggested(layout: Layout, index: Index) -> list[str]:
    earlier = files.read_state(_memo(layout))
    return [path for path in unread_rules(layout, index) if path not in earlier][:_MOST_SUGGESTED]


def note_suggested(layout: Layout, paths: list[str]) -> None:
    """So that each is named once in a clone."""
    with suppress(OSError):
        files.write_state(_memo(layout), files.read_state(_memo(layout)) | dict.fromkeys(paths, True))


def _memo(layout: Layout) -> str:
    return os.path.join(layout.shared, "suggested.json")
