"""Claude Code's auto-memory folder and `CLAUDE.local.md` as drafts: one for each note.

The folder has a file for each note, with a `type` in its front matter, and `MEMORY.md` as their index. Older
versions of the client wrote loose notes instead, into the index and into a file for each topic.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from hardwon.core import front_matter
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Kind, Scope
from hardwon.core.text import digest, unix_lines
from hardwon.lessons.exchange.json_lines import Incoming
from hardwon.lessons.exchange.loose_notes import LooseNote, loose_notes
from hardwon.sync.instructions.file_names import PRIVATE_FILES, served_folder
from hardwon.sync.instructions.pieces import IMPORTED, is_imperative, key_of

INDEX = "MEMORY.md"
_KIND_OF_TYPE: dict[str, Kind] = {
    "user": "fact",
    "feedback": "constraint",
    "project": "fact",
    "reference": "fact",
}
# At the top of the front matter, or under `metadata`. A description with a colon makes the whole invalid as YAML.
_TYPE = re.compile(r"""^ *type: *['"]?(\w+)""", re.MULTILINE)
_MARKDOWN_LINK = re.compile(r"\]\([^()\s:]+\.md(?:#[^()\s]*)?\)")
_FILE_IMPORTS = re.compile(r"(?:@\S+\s*)+")


@dataclass(frozen=True, slots=True)
class _NoteFile:
    path: str
    type: str | None
    description: str
    body: str

    @property
    def is_index(self) -> bool:
        return os.path.basename(self.path) == INDEX

    @property
    def source(self) -> str:
        """Other people and other projects have files of the same name, which this one must not revise."""
        folder, name = os.path.split(os.path.realpath(self.path))
        return f"claude-memory:{digest(folder, 6)}/{name}"


def is_in_memory(path: str) -> bool:
    return path.endswith(".md") and _is_memory_folder(os.path.dirname(path))


def note_files(path: str) -> list[str]:
    """The folder, and its index, stand for all of its files. `path` is absolute."""
    if os.path.isdir(path):
        return _files_in(path)
    return _files_in(os.path.dirname(path)) if os.path.basename(path) == INDEX else [path]


def _is_memory_folder(folder: str) -> bool:
    """A repository's root may have a MEMORY.md too, beside files that are no notes."""
    return os.path.basename(folder) == "memory" and os.path.isfile(os.path.join(folder, INDEX))


def _files_in(folder: str) -> list[str]:
    if _is_memory_folder(os.path.join(folder, "memory")):  # The client's folder for the project.
        folder = os.path.join(folder, "memory")
    paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(".md")]
    if INDEX not in map(os.path.basename, paths) and os.path.basename(folder) != "memory":
        raise HardwonError(
            f"{folder} is a folder, and has no {INDEX}.",
            "Name files, or Claude Code's auto-memory folder: ~/.claude/projects/PROJECT/memory.",
        )
    return [path for path in paths if os.path.isfile(path)]


def is_typed_note(text: str) -> bool:
    return _parsed("", text).type is not None


def memories(texts: Mapping[str, str]) -> Iterator[Incoming]:
    """`texts` has each file's text by its path."""
    found = [_parsed(path, text) for path, text in texts.items()]
    for file in found:
        if file.type:
            # A note about the person must not end up in a commit.
            scope: Scope | None = "user" if file.type == "user" else None
            if text := file.body.strip() or file.description:
                yield _draft(file.path, text, _KIND_OF_TYPE[file.type], file.source, scope)
        else:
            notes = _notes_in_index(file, found) if file.is_index else loose_notes(file.body)
            yield from (_loose_draft(file, note) for note in notes)


def is_personal_file(path: str) -> bool:
    return os.path.basename(path).lower() in map(str.lower, PRIVATE_FILES)


def personal_notes(path: str, from_root: str, text: str) -> Iterator[Incoming]:
    """Those of a `CLAUDE.local.md`, which its author keeps out of git."""
    folder = served_folder(from_root)
    file = _parsed(path, text)
    for note in loose_notes(file.body):
        if not _FILE_IMPORTS.fullmatch(note.words):
            yield _loose_draft(file, note, "user", [folder] if folder else [])


def _parsed(path: str, text: str) -> _NoteFile:
    header, body = front_matter.split(unix_lines(text))
    types = (found.lower() for found in _TYPE.findall(header or ""))
    known_type = next((each for each in types if each in _KIND_OF_TYPE), None)
    values = {entry.key: entry.text for entry in front_matter.entries(header or "")}
    return _NoteFile(path, known_type, values.get("description", ""), body)


def _notes_in_index(index: _NoteFile, files: Sequence[_NoteFile]) -> Iterator[LooseNote]:
    names = [os.path.basename(file.path) for file in files]
    has_typed_notes = any(file.type for file in files)  # Then a paragraph only introduces the list.
    for note in loose_notes(index.body):
        is_pointer = _MARKDOWN_LINK.search(note.words) or any(name in note.words for name in names)
        if not is_pointer and (note.is_bullet or not has_typed_notes):
            yield note


def _loose_draft(
    file: _NoteFile, note: LooseNote, scope: Scope | None = None, paths: Sequence[str] = ()
) -> Incoming:
    kind: Kind = "constraint" if is_imperative(note.words.partition("\n")[0]) else "fact"
    # With a `#`, a second import revises only a note that is much like the earlier one.
    return _draft(f"{file.path}, line {note.line}", note.text, kind, f"{file.source}#note", scope, paths)


def _draft(
    where: str, text: str, kind: Kind, source: str, scope: Scope | None, paths: Sequence[str] = ()
) -> Incoming:
    text = text.replace(os.path.join(os.path.expanduser("~"), ""), "~/")
    fields = {"text": text, "kind": kind, "paths": list(paths), "source": source}
    return Incoming(where, fields | {IMPORTED: key_of(text, paths)}, scope)
