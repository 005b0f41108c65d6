"""Writes admitted lessons and skills to a block, skill folders or a plugin. All is planned before any write."""

from __future__ import annotations

import os
import posixpath
from dataclasses import dataclass, field
from typing import Any

from hardwon.agents.settings.entries import wired_agents
from hardwon.agents.settings.install import FileChange
from hardwon.core.documents import decode_document
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.core.item import Item
from hardwon.core.text import counted, digest
from hardwon.delivery import channels, manifest, plugin
from hardwon.delivery.installed import record_installed
from hardwon.delivery.loaded import plugin_memo
from hardwon.lessons.skills.names import ascii_slug
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.exported_files import is_our_page
from hardwon.sync.instructions.file_names import INSTRUCTIONS, source_rank
from hardwon.sync.instructions.managed_block import with_block
from hardwon.sync.instructions.pieces import split_pieces
from hardwon.sync.instructions.reader import read_instructions
from hardwon.sync.instructions.rules import rules_in
from hardwon.sync.run import refresh
from hardwon.system import files
from hardwon.system.git.run import listed_files

_MAX_BYTES = 4 * 1024 * 1024
_CODEX_LIMIT = 32 * 1024


@dataclass(slots=True)
class Publication:
    """Paths that it is given are absolute. With `remove`, the plan takes our files out instead."""

    workspace: Workspace
    remove: bool = False
    changes: list[FileChange] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # With the reason.
    notices: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    _plugin: dict[str, Any] = field(default_factory=dict)

    @property
    def drift(self) -> list[FileChange]:
        return [change for change in self.changes if change.action != "unchanged"]

    def in_use(self, channel: str) -> list[str]:
        """The files that hold a block, or the folders that hold our skills."""
        carried = self.workspace.index.meta("carried")
        paths = [path for path in carried if carried[path]["channel"] == channel]
        places = paths if channel == "block" else (posixpath.dirname(posixpath.dirname(it)) for it in paths)
        return [self._absolute(place) for place in dict.fromkeys(places)]

    def default_blocks(self) -> list[str]:
        name = next(filter(self.workspace.exists, ("AGENTS.md", "CLAUDE.md", "GEMINI.md")), "AGENTS.md")
        return self.in_use("block") or [self._absolute(name)]

    def default_skill_folders(self) -> list[str]:
        wired = wired_agents(self.workspace.layout)
        tool = ".agents" if wired and "claude-code" not in wired else ".claude"
        return self.in_use("skill-folder") or [self._absolute(f"{tool}/skills")]

    def add_block(self, file: str) -> None:
        path = self.workspace.relative(file)
        try:
            before = self._read(file)
            if before is None:
                if self.remove:
                    return
                self._refuse_hiding(path)
            items = self._not_said_in(path, decode_document(before or b""))
            after = with_block(before or b"", None if self.remove else channels.block(items))
        except HardwonError as error:
            raise type(error)(f"{path}: {error.problem} Nothing was changed.", error.advice) from None
        self.changes.append(FileChange(path, before, after or (None if before else before)))
        self.ids += [item.id for item in items]
        if said := len(self._items("block")) - len(items):
            self.notices.append(f"the block leaves out {counted(said, 'lesson')} that {path} already holds.")
        if source_rank(path) != INSTRUCTIONS and not self.remove:
            self.notices.append(f"no agent is known to load {path}, so the hook still sends what it holds.")
        if len(after) > _CODEX_LIMIT and path.endswith("AGENTS.md") and not self.remove:
            self.notices.append(f"{path} is over 32 KB, and by default Codex reads no further.")

    def add_skills(self, folder: str, channel: str = "skill-folder") -> dict[str, Item]:
        """Returns the skills that it holds afterwards, by file."""
        wanted = {item.name: item for item in self._items(channel) if item.kind == "skill" and item.name}
        by_file = {}
        for name in sorted({*wanted, *files.names_in(folder)}):
            file = os.path.join(folder, name, "SKILL.md")
            item = wanted.get(name)
            if not self._may_write_page(file):
                if item:
                    self.skipped[self._shown(file)] = "hardwon did not write what is there."
                continue
            self._put(file, channels.skill_page(item) if item else None)
            if item:
                by_file[file] = item
        self.ids += [item.id for item in by_file.values()]
        return by_file

    def add_plugin(self, folder: str) -> None:
        described = self._read(os.path.join(folder, channels.PLUGIN_MANIFEST)) or b""
        if channels.PLUGIN_MARK.encode() not in described and (described or files.names_in(folder)):
            raise RefusedError(
                f"{self._shown(folder)} holds files and is no plugin that hardwon wrote. Nothing was changed.",
                "Name a new or empty folder.",
            )
        budget = int(self.workspace.index.settings["deliver.max_chars"])
        lessons = [item for item in self._items("plugin") if item.kind != "skill"]
        for item in lessons:
            item.location = f"`hardwon show {item.id}`"
        told = manifest.build(lessons, lessons, manifest.Audience("", budget), "from a plugin")
        if told.trimmed:
            self.notices.append(f"the plugin has no room for all of {counted(len(told.trimmed), 'lesson')}.")
        name = ascii_slug(os.path.basename(folder)) or "lessons"
        texts = {} if self.remove else channels.plugin_files(name, told)
        for path in (channels.PLUGIN_MANIFEST, channels.PLUGIN_HOOKS, plugin.LESSONS, plugin.ENTRIES):
            self._put(os.path.join(folder, path), texts.get(path))
        selected = [each.item for each in told.selected]
        self.ids += [item.id for item in selected]
        skills = self.add_skills(os.path.join(folder, "skills"), "plugin")
        holding = {file: (channels.skill_page(item), [item]) for file, item in skills.items()}
        if selected:
            holding[os.path.join(folder, plugin.LESSONS)] = texts[plugin.LESSONS], selected
        self._plugin[os.path.realpath(folder)] = {
            os.path.realpath(file): {"digest": digest(text), "lessons": {it.id: it.version for it in items}}
            for file, (text, items) in holding.items()
        }

    def apply(self) -> None:
        layout = self.workspace.layout
        # A plugin's manifest shows that its folder is ours, so it is written first and removed last.
        for change in reversed(self.drift) if self.remove else self.drift:
            file = self._absolute(change.path)
            if change.after is not None:
                files.write_atomically(file, change.after)
                continue
            files.remove(os.path.realpath(file))
            plugins = (os.path.dirname(it) for it in self._plugin if file.startswith(os.path.join(it, "")))
            outer = os.path.dirname(os.path.dirname(file)) if os.path.isabs(change.path) else layout.root
            files.remove_empty_folders(os.path.dirname(file), below=next(plugins, outer))
        refresh(self.workspace)
        if self._plugin:
            files.write_state(plugin_memo(layout), files.read_state(plugin_memo(layout)) | self._plugin)
            record_installed(layout, self.workspace.index)

    def _items(self, channel: str) -> list[Item]:
        return [] if self.remove else channels.shared_items(self.workspace.index, channel)

    def _not_said_in(self, path: str, text: str) -> list[Item]:
        """A lesson that was imported or drafted from a file's rule is not written back beside it."""
        sections = read_instructions(path, text)
        said = [
            *(each.text for each in sections),
            *(it.text for each in sections for it in split_pieces(each)),
        ]
        spaced = {" ".join(each.split()) for each in said}
        keys = {rule.key for rule in rules_in(path, text)}
        tied = {
            it.lesson.id for it in shelved_entries(self.workspace.index) if it.rule and it.rule.key in keys
        }
        return [item for item in self._items("block") if item.twin not in spaced and item.id not in tied]

    def _refuse_hiding(self, path: str) -> None:
        folder, name = posixpath.split(f"/{path}")
        if name not in ("CLAUDE.md", "CLAUDE.local.md"):
            return
        below = folder.removesuffix("/.claude").rstrip("/") + "/"
        for other in ("AGENTS.md", *listed_files(self.workspace.layout.root)):
            rooted = f"/{other}"
            if rooted.startswith(below) and rooted.endswith("/AGENTS.md") and self.workspace.exists(other):
                raise RefusedError(
                    f"Creating it would hide {other} from Claude Code.",
                    NextAction(
                        "Put the block in AGENTS.md: `hardwon export --block AGENTS.md`.",
                        page="Put the block in AGENTS.md.",
                    ),
                )

    def _may_write_page(self, file: str) -> bool:
        folder = os.path.dirname(file)
        if os.path.islink(folder) or os.path.islink(file) or os.path.isfile(folder):
            return False
        try:
            return is_our_page(files.read_document(file, _MAX_BYTES))
        except FileNotFoundError:
            return not files.names_in(folder)
        except HardwonError:
            return False

    def _put(self, file: str, text: str | None) -> None:
        before, after = self._read(file), None if text is None else text.encode()
        if before is not None and before.replace(b"\r\n", b"\n") == after:  # As git checked it out.
            after = before
        if before is not None or after is not None:
            self.changes.append(FileChange(self._shown(file), before, after))

    def _read(self, file: str) -> bytes | None:
        inside = os.path.join(self.workspace.layout.root, "")
        if file.startswith(inside) and not os.path.realpath(file).startswith(inside):
            raise RefusedError(f"{file} is a link out of the repository.", "Name a path of its own.")
        try:
            return files.read_bytes(file, _MAX_BYTES)
        except FileNotFoundError:
            return None

    def _shown(self, file: str) -> str:
        return self.workspace.layout.relative(file, self.workspace.start) or file

    def _absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.workspace.layout.root, path))
