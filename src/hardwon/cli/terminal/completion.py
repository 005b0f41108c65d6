"""What the shell offers for a value, by its placeholder in the help. It only reads, and never syncs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem, FishComplete, add_completion_class

from hardwon.core.display import visible
from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten
from hardwon.store.layout import Layout, find_layout

_MOST = 200
_PLAIN_WORD = re.compile(r"\w[\w./#@+-]*|\.[\w./#@+-]+")  # Bash inserts what it is offered unquoted.
_PATHS = {"PATH": "file", "FILE": "file", "GLOB": "file", "PAGE": "file", "DIR": "dir"}
_CHANGE_A_LESSON = {"update", "forget", "review", "replay"}  # A synced section is changed in its file.


class _Offering(click.types.StringParamType):
    def __init__(self, placeholder: str) -> None:
        self._placeholder = placeholder

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        if self._placeholder in _PATHS:
            return [CompletionItem(incomplete, _PATHS[self._placeholder])]
        try:
            found = _NAMES[self._placeholder](find_layout(_folder(ctx)), ctx, incomplete)
        except (HardwonError, OSError):
            return []
        return [
            CompletionItem(name, help=visible(shorten(about, 60)) or None)
            for name, about in found
            if name.startswith(incomplete) and _PLAIN_WORD.fullmatch(name)
        ]


class _Fish(FishComplete):
    """Click's script cuts a description at its first comma."""

    source_template = FishComplete.source_template.replace("string split", "string split --max 1")


def register_shells() -> None:
    add_completion_class(_Fish)


def offer_values(command: click.Command) -> None:
    for parameter in command.params:
        placeholder = re.split(r"\W+", (parameter.metavar or parameter.human_readable_name).lstrip("["))[0]
        if placeholder in _PATHS or placeholder in _NAMES:
            parameter.type = _Offering(placeholder)


def _folder(context: click.Context | None) -> str:
    return os.path.join(_folder(context.parent), context.params.get("folder") or "") if context else "."


def _lessons(layout: Layout, context: click.Context, start: str) -> Iterable[tuple[str, str]]:
    from hardwon.store.index.entries import first_entries
    from hardwon.store.index.reader import open_index

    index = open_index(layout.index)
    synced = _CHANGE_A_LESSON.isdisjoint(context.command_path.split())
    found = first_entries(index, start, _MOST, synced=synced) if index else []
    return [(it.lesson.id, f"{it.status}: {it.lesson.title}") for it in found]


def _skills(layout: Layout, context: click.Context, start: str) -> Iterable[tuple[str, str]]:
    from hardwon.store.index.entries import skill_entries
    from hardwon.store.index.reader import open_index

    index = open_index(layout.index)
    found = skill_entries(index) if index else []
    return {it.lesson.name: it.lesson.description or "" for it in found if it.lesson.name}.items()


def _cases(layout: Layout, context: click.Context, start: str) -> Iterable[tuple[str, str]]:
    from hardwon.cases.storage import case_ids, read_case

    ids = [id for id in case_ids(layout) if id.startswith(start)][:_MOST]
    return [(case.id, case.title) for id in ids if (case := read_case(layout, id)[0])]


_NAMES = {"ID": _lessons, "SLUG": _skills, "CASE": _cases}
