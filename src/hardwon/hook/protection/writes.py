"""The files that a tool call says it will write, move or delete. The hook imports this."""

from __future__ import annotations

import os

from hardwon.agents.event import MAX_COMMAND_CHARS
from hardwon.core.paths import is_literal
from hardwon.core.text import well_formed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hardwon.agents.event import Edit, Event
    from hardwon.core.shell.syntax import Command
    from hardwon.core.shell.writes import Transfer
    from hardwon.store.layout import Layout


class Write:
    """Of one file or folder. Its paths are absolute."""

    __slots__ = ("target", "may_create", "source", "moves")

    def __init__(
        self, target: str, *, may_create: bool, source: str | None = None, moves: bool = False
    ) -> None:
        self.target = target
        self.may_create = may_create  # False of a deletion, and of a change that needs the file to be there.
        self.source = source  # What is copied or moved there.
        self.moves = moves


def writes_of(event: Event) -> list[Write]:
    """What a program writes of its own accord, as a generator or a package manager does, is not among them."""
    writes = [write for edit in event.edits for write in _of_edit(edit, event.cwd)]
    for line in event.commands:
        from hardwon.core.shell.commands import commands

        for command in commands(well_formed(line[:MAX_COMMAND_CHARS])):
            writes += _of_command(command, event.cwd)
    return writes


def names_of(layout: Layout, target: str) -> list[str]:
    """From the root, which is `.`: where the target leads, and if it is a link, the link."""
    folder, name = os.path.split(os.path.abspath(target))
    holder = layout.relative(folder, layout.root)
    own = None if holder is None else f"{holder}/{name}".lstrip("/")
    names = dict.fromkeys([layout.relative(target, layout.root), own])
    return [path or "." for path in names if path is not None]


class Tree:
    """The repository's files. They are listed only if a call writes a whole folder, and then once."""

    def __init__(self, layout: Layout) -> None:
        self._root = layout.root
        self._files: list[str] | None = None

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self._root, path))

    def files_in(self, folder: str) -> list[str]:
        if not self.is_folder(folder):
            return []
        if self._files is None:
            from hardwon.system.git.run import listed_files

            self._files = listed_files(self._root)
        below = "" if folder == "." else f"{folder}/"
        return [path for path in self._files if path.startswith(below)]


def _of_edit(edit: Edit, cwd: str) -> list[Write]:
    if "\0" in edit.path or "\0" in edit.target:
        return []
    path = os.path.join(cwd, well_formed(edit.path))
    if edit.target == edit.path:
        deletes = edit.patch is not None and edit.patch.action == "delete"
        return [Write(path, may_create=not deletes)]
    target = os.path.join(cwd, well_formed(edit.target))
    return [Write(path, may_create=False), Write(target, may_create=True, source=path, moves=True)]


def _of_command(command: Command, cwd: str) -> Iterator[Write]:
    from hardwon.core.shell.writes import creates_operands, transfer_of, written_operands

    for word in command.writes:
        for path in _paths_for(word, command.shell_folder, cwd):
            yield Write(path, may_create=True)
    if transfer := transfer_of(command):
        yield from _of_transfer(transfer, command.folder, cwd)
        return
    for word in written_operands(command):
        for path in _paths_for(word, command.folder, cwd):
            yield Write(path, may_create=creates_operands(command))


def _of_transfer(transfer: Transfer, folder: str | None, cwd: str) -> Iterator[Write]:
    destinations = _paths_for(transfer.destination, folder, cwd)
    for word in transfer.sources:
        sources = _paths_for(word, folder, cwd)
        if transfer.moves:
            yield from (Write(source, may_create=False) for source in sources)
        spelled = os.path.basename(word.rstrip("/"))
        for destination in destinations:
            # The text alone cannot tell that `cp a b` writes `b/a`. And `cp -r a/. b` writes `b` itself.
            goes_inside = spelled != "." and (transfer.into_folder or os.path.isdir(destination))
            for source in sources or [""]:  # Empty where it depends on a variable.
                name = os.path.basename(source) or spelled
                target = os.path.join(destination, name) if goes_inside else destination
                is_known = not goes_inside or ("$" not in name and name != "{}")
                yield Write(target, may_create=is_known, source=source or None, moves=transfer.moves)


def _paths_for(word: str, folder: str | None, cwd: str) -> list[str]:
    """Absolute, and with a wildcard replaced by what it stands for. Empty where the text does not tell."""
    from hardwon.core.shell.commands import resolved

    path = resolved(folder, word)
    if path is None:
        return []
    if is_literal(path) or os.path.lexists(os.path.join(cwd, path)):
        return [os.path.join(cwd, path)]
    from glob import glob

    return [os.path.join(cwd, each) for each in sorted(glob(path, root_dir=cwd, recursive=True)) or [path]]
