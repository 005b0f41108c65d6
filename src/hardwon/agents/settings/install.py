"""`init` and `uninstall`. Every file is worked out first, so one that cannot be read changes none."""

from __future__ import annotations

import base64
import codecs
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from hardwon.agents import registry
from hardwon.agents.registry import HOOK_PROGRAM
from hardwon.agents.settings import entries, skill
from hardwon.agents.settings.wiring import Programs, Wire
from hardwon.agents.tools import MCP_SERVER
from hardwon.core.errors import HardwonError
from hardwon.store.layout import FOLDER, Layout, user_folder
from hardwon.store.setup import first_config
from hardwon.system import files
from hardwon.system.git.worktrees import ignored_files

_CONFIG = f"{FOLDER}/config.toml"


@dataclass(frozen=True, slots=True)
class FileChange:
    path: str
    before: bytes | None
    after: bytes | None

    @property
    def action(self) -> str:
        if self.before == self.after:
            return "unchanged"
        return "created" if self.before is None else "removed" if self.after is None else "changed"


@dataclass(frozen=True, slots=True)
class Installed:
    agents: list[str]
    changes: list[FileChange]
    notices: list[str]


def planned_changes(layout: Layout, agents: Sequence[str], *, with_skill: bool = False) -> list[FileChange]:
    """What `install` would write."""
    wanted = [located(layout, wire) for wire in _wires_of(agents, find_programs())]
    changes = _planned(layout, _by_file(wanted), entries.with_wire)
    for path in skill.paths_for(agents) if with_skill else ():
        before = _read(layout, path)
        changes.append(FileChange(path, before, before or skill.TEXT))  # The user may have edited it.
    if not os.path.exists(layout.config):
        changes.insert(0, FileChange(_CONFIG, None, first_config(layout)))
    return changes


def wired_files(layout: Layout) -> list[str]:
    """The files of the work tree that `install` writes for the agents that are wired."""
    wires = _wires_of(entries.wired_agents(layout), entries.ANY_PROGRAMS)
    paths = dict.fromkeys([*(located(layout, wire).path for wire in wires), *skill.PATHS])
    return [path for path in paths if not os.path.isabs(path) and os.path.exists(f"{layout.root}/{path}")]


def install(layout: Layout, agents: Sequence[str] = (), *, with_skill: bool = False) -> Installed:
    agents = list(dict.fromkeys(agents)) or detected_agents(layout)
    changes = planned_changes(layout, agents, with_skill=with_skill)
    record = files.read_state(_record_path(layout))
    for change in changes:
        if change.action != "unchanged":
            last = record.get(change.path, {})
            untouched = "before" in last and last["after"] == _packed(change.before)
            original = last["before"] if untouched else _packed(change.before)
            record[change.path] = {"before": original, "after": _packed(change.after)}
    if any(change.action != "unchanged" for change in changes):
        files.write_state(_record_path(layout), record)  # First: a kill must not lose the way back.
    _apply(layout, changes)
    for change in changes:
        if os.path.isabs(change.path):
            _note_users(change.path, _users_of(change.path) | {layout.root})
    notices = []
    if find_programs().hook != HOOK_PROGRAM:
        notices.append(
            f"{HOOK_PROGRAM} is not on your lasting PATH, so the settings name it in full. Before you commit "
            "them, install hardwon with pipx or uv and run `hardwon init` again."
        )
    to_commit = [_CONFIG, *(change.path for change in changes if not os.path.isabs(change.path))]
    if ignored := ignored_files(layout.root, to_commit):
        notices.append(
            f"git ignores {', '.join(ignored)}, so your team will not get "
            f"{'them' if ignored[1:] else 'it'}. Change the rule that `git check-ignore -v {ignored[0]}` shows."
        )
    return Installed(agents, changes, notices)


def uninstall(layout: Layout) -> list[FileChange]:
    """A file that nobody touched since `init` gets its bytes back. Any other loses just our entries."""
    record = files.read_state(_record_path(layout))
    changes = []
    possible = _wires_of(registry.NAMES, entries.ANY_PROGRAMS)
    possible += [replace(wire, path=wire.other_path) for wire in possible if wire.other_path]
    wires = _by_file(possible)
    users = {path: _users_of(path) for path in wires if os.path.isabs(path)}
    wires = {path: its for path, its in wires.items() if users.get(path, {layout.root}) == {layout.root}}
    for cut in _planned(layout, wires, entries.without_wire):
        last = record.get(cut.path)
        original = _unpacked(last["before"]) if last else None
        was_ours = (
            original is not None and _edited(original, wires[cut.path], entries.without_wire) != original
        )
        if last and last["after"] == _packed(cut.before) and not was_ours:
            changes.append(FileChange(cut.path, cut.before, original))
        elif cut.action == "changed":
            left = _decoded(cut.after or b"")
            emptied = (original is None or was_ours) and entries.holds_nothing(left, wires[cut.path])
            changes.append(FileChange(cut.path, cut.before, None) if emptied else cut)
    changes += [
        FileChange(path, skill.TEXT, None) for path in skill.PATHS if _read(layout, path) == skill.TEXT
    ]
    written = _read(layout, _CONFIG)
    if files.names_in(layout.shelf) == ["config.toml"] and record.get(_CONFIG, {}).get("after") == _packed(
        written
    ):
        changes.append(FileChange(_CONFIG, written, None))
    _apply(layout, changes)
    files.remove(_record_path(layout))
    for path, roots in users.items():
        _note_users(path, roots - {layout.root})
    return changes


def detected_agents(layout: Layout) -> list[str]:
    """Those in use. With no sign of any, Claude Code."""
    return agents_in_use(layout) or ["claude-code"]


def agents_in_use(layout: Layout) -> list[str]:
    """Those with files of their own in the repository, or a program on PATH."""
    clients = (registry.client(name) for name in registry.NAMES)
    return [
        client.NAME
        for client in clients
        if shutil.which(client.PROGRAM)
        or any(os.path.exists(f"{layout.root}/{sign}") for sign in client.SIGNS)
    ]


def find_programs() -> Programs:
    return Programs(_program(HOOK_PROGRAM), _program("hardwon"))


def _program(name: str) -> str:
    """Bare if an agent started from another terminal will find it. An active virtualenv does not last."""
    own = os.path.dirname(sys.executable)
    passing = {own} if sys.prefix != sys.base_prefix and os.environ.get("VIRTUAL_ENV") else set()
    lasting = os.pathsep.join(folder for folder in os.get_exec_path() if folder not in passing)
    found = None if shutil.which(name, path=lasting) else shutil.which(name, path=own) or shutil.which(name)
    return Path(found).as_posix() if found else name


def located(layout: Layout, wire: Wire) -> Wire:
    """The wire, in the file that this repository has for it. An entry that is already in place stays there."""
    if not wire.other_path or not os.path.exists(os.path.join(layout.root, wire.other_path)):
        return wire
    in_place = f'"{MCP_SERVER}"'.encode() in (_read(layout, wire.path) or b"")
    return wire if in_place else replace(wire, path=wire.other_path)


def _wires_of(agents: Sequence[str], programs: Programs) -> list[Wire]:
    return [wire for agent in agents for wire in registry.client(agent).wires(programs)]


def _by_file(wires: Sequence[Wire]) -> dict[str, list[Wire]]:
    by_file: dict[str, list[Wire]] = {}
    for wire in wires:
        by_file.setdefault(wire.path, []).append(wire)
    return by_file


def _planned(
    layout: Layout, by_file: dict[str, list[Wire]], edit: Callable[[str, Wire], str]
) -> list[FileChange]:
    changes = []
    for path, wires in by_file.items():
        try:
            before = _read(layout, path)
            if edit is entries.without_wire and b"hardwon" not in (before or b"").replace(b"\0", b""):
                continue
            after = _edited(before or b"", wires, edit)
        except (HardwonError, UnicodeError) as error:
            cause = error.problem if isinstance(error, HardwonError) else "It is not text."
            raise HardwonError(
                f"{path} cannot be used, so nothing was changed. {cause}", "Mend or move it first."
            ) from None
        changes.append(FileChange(path, before, after))
    return changes


def _edited(data: bytes, wires: Sequence[Wire], edit: Callable[[str, Wire], str]) -> bytes:
    return reduce(edit, wires, _decoded(data)).encode(_encoding(data), "surrogateescape")


def _decoded(data: bytes) -> str:
    return data.decode(_encoding(data), "surrogateescape")


def _encoding(data: bytes) -> str:
    """Each of these keeps the byte order mark as a character, so it is written back."""
    return {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(data[:2], "utf-8")


def settings_text(layout: Layout, path: str) -> str:
    """Empty if there is no such file."""
    return _decoded(_read(layout, path) or b"")


def _read(layout: Layout, path: str) -> bytes | None:
    file = os.path.join(layout.root, path)
    try:
        return files.read_bytes(file, registry.MAX_SETTINGS_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return None


def _apply(layout: Layout, changes: Sequence[FileChange]) -> None:
    wanted = [change for change in changes if change.action != "unchanged"]
    for change in wanted:
        if not os.path.isabs(change.path) and not is_inside(layout, change.path):
            raise HardwonError(
                f"{change.path} is a link out of the repository, so nothing was changed.",
                "Put a file of the repository's own there.",
            )
    for change in changes:  # What a killed `init` left.
        files.remove_left_aside(os.path.join(layout.root, change.path))
    for change in wanted:
        file = os.path.join(layout.root, change.path)
        if change.after is None:
            files.remove(os.path.realpath(file))
            top = os.path.expanduser("~") if os.path.isabs(change.path) else layout.root
            files.remove_empty_folders(os.path.dirname(file), below=top)
        else:
            files.write_atomically(file, change.after)


def is_inside(layout: Layout, path: str) -> bool:
    return layout.relative(os.path.realpath(os.path.join(layout.root, path)), layout.root) is not None


def _users_of(path: str) -> set[str]:
    """The repositories that need our entry in a file of the user's. The last to uninstall takes it out."""
    return set(filter(os.path.isdir, files.read_state(_users_path()).get(path, ())))


def _note_users(path: str, roots: set[str]) -> None:
    known = files.read_state(_users_path())
    noted = {name: its for name, its in (known | {path: sorted(roots)}).items() if its}
    if not noted:
        files.remove(_users_path())
    elif noted != known:
        files.write_state(_users_path(), noted)


def _users_path() -> str:
    return os.path.join(user_folder(), "wired.json")


def _record_path(layout: Layout) -> str:
    return os.path.join(layout.local, "install.json")


def _packed(data: bytes | None) -> str | None:
    return None if data is None else base64.b64encode(data).decode()


def _unpacked(packed: str | None) -> bytes | None:
    return None if packed is None else base64.b64decode(packed)
