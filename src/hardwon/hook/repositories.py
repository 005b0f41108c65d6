"""Which repositories an event is about. An agent may have been started above them, or beside them."""

from __future__ import annotations

import os
from itertools import pairwise

from hardwon.agents.event import MAX_COMMAND_CHARS
from hardwon.core.text import well_formed
from hardwon.store.layout import could_be_path, layouts_above

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hardwon.agents.event import Edit, Event
    from hardwon.store.layout import Layout

_MOST_FOLDERS = 50
_BETWEEN_WORDS = str.maketrans(dict.fromkeys("'\";&|()<>=", " "))
_MOVES = (
    "cd",
    "pushd",
    "-C",
    "-chdir",
    "--chdir",
    "--cwd",
    "--dir",
    "--directory",
    "--prefix",
    "--work-tree",
)


def by_repository(event: Event) -> list[tuple[Layout, list[Edit]]]:
    """Each file is its own repository's, if that uses hardwon. A neighbour that does not is left alone."""
    layouts: dict[str, Layout] = {}
    edits: dict[str, list[Edit]] = {}
    for edit in event.edits:
        if layout := _layout_of_file(event, edit.target):
            layouts.setdefault(layout.root, layout)
            edits.setdefault(layout.root, []).append(edit)
    if not event.edits:
        first_read = event.reads[0] if event.reads else None
        if layout := _layout_of_file(event, first_read):
            layouts[layout.root] = layout
    home = next(iter(layouts), None)
    for layout in _also_concerned(event, home):
        layouts.setdefault(layout.root, layout)
    return [(layout, edits.get(root, [])) for root, layout in layouts.items()]


def _also_concerned(event: Event, home: str | None) -> list[Layout]:
    """The workspace's other folders, those that a command reaches, and at a stop those that the turn visited."""
    found: list[Layout] = []
    if not event.edits and not event.reads:
        found += _in_use_around([root for root in event.other_roots if could_be_path(root)])
    if found and not home:
        home = found[0].root
    for line in event.commands:
        found += _reached_by(line[:MAX_COMMAND_CHARS], event.cwd, home)
    if event.name == "stop":
        from hardwon.store.turn_log import visited_roots

        found += _in_use_around(visited_roots(event.attempt))
    return found


def _in_use_around(folders: Iterable[str]) -> list[Layout]:
    return [layout for layout in map(in_use, folders) if layout]


def in_use(start: str) -> Layout | None:
    """The innermost repository around a path that uses hardwon."""
    return next(
        (it for it in layouts_above(start) if os.path.isdir(it.shelf) or os.path.isdir(it.shared)), None
    )


def answers_for(layout: Layout, cwd: str, folder: str | None) -> bool:
    """Whether a command that runs in `folder` is this repository's to judge.

    One that runs in no repository with hardwon, or nobody knows where, is judged where the agent stands.
    """
    own = in_use(os.path.join(cwd, folder)) if folder and could_be_path(folder) else None
    judge = own or in_use(cwd)
    return judge is not None and judge.root == layout.root


def _layout_of_file(event: Event, path: str | None) -> Layout | None:
    own = path and could_be_path(path) and in_use(os.path.dirname(os.path.join(event.cwd, path)))
    return own or in_use(event.cwd)


def _reached_by(line: str, cwd: str, home: str | None) -> list[Layout]:
    """The repositories in which a line runs a command, or names a file."""
    line = well_formed(line)
    if home and not _may_leave(line, cwd, home):
        return []
    from hardwon.core.shell import commands

    folders = [command.folder or "" for command in commands.commands(line)]
    folders += [
        os.path.dirname(path) for path in (*commands.written_paths(line), *commands.named_paths(line))
    ]
    distinct = [folder for folder in dict.fromkeys(folders) if folder and could_be_path(folder)]
    return _in_use_around(os.path.join(cwd, folder) for folder in distinct[:_MOST_FOLDERS])


def _may_leave(line: str, cwd: str, root: str) -> bool:
    """A rough look at the words, which costs less than loading the parser."""
    words = line.translate(_BETWEEN_WORDS).split()
    entered = [word for earlier, word in pairwise(words) if earlier in _MOVES]
    if len(entered) > 1 or (entered and ".." in line) or "~/" in line or "HOME" in line:
        return True
    if any(_root_around(cwd, folder) != root for folder in entered):
        return True
    far = {word for word in words if os.path.isabs(word) or word.startswith("..")}
    return len(far) > _MOST_FOLDERS or any(_root_around(cwd, path) not in (root, None) for path in far)


def _root_around(cwd: str, path: str) -> str | None:
    layout = in_use(os.path.join(cwd, path)) if could_be_path(path) else None
    return layout.root if layout else None
