"""A prompt that starts with `remember:`."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from hardwon.core.actor import Actor
from hardwon.core.paths import is_literal
from hardwon.learn.live.offers import Repeated, offer
from hardwon.learn.live.wording import line_for_person
from hardwon.store.layout import Layout
from hardwon.sync.run import open_workspace
from hardwon.system.git import facts

_MOST_FOLDERS = 3


def remember(layout: Layout, attempt: str, text: str, in_hand: Sequence[str]) -> str:
    """Returns the line for the person. `in_hand` are the files that the agent has just worked on."""
    actor = Actor(facts.person(layout.root), attempt=attempt)
    fields = {"text": text, "source": "remember"}
    offered = offer(open_workspace(layout.root), actor, fields, suggested_paths=_folders_of(in_hand))
    if isinstance(offered, Repeated):
        return line_for_person(offered.known.entry.lesson, offered.known.entry.status)
    lesson = offered.written.entry.lesson
    widen = f' If it holds everywhere, first: `hardwon update {lesson.id} --path ""`.' if lesson.paths else ""
    return line_for_person(lesson, "new") + widen


def _folders_of(paths: Sequence[str]) -> list[str]:
    """None for work that is spread wide or touches the root: that says nothing of where a lesson holds."""
    folders = {posixpath.dirname(path) for path in paths}
    outermost = sorted(one for one in folders if not any(one.startswith(f"{other}/") for other in folders))
    are_plain = all(folder and is_literal(folder) and not set(folder) & set("!{") for folder in outermost)
    return outermost if are_plain and len(outermost) <= _MOST_FOLDERS else []
