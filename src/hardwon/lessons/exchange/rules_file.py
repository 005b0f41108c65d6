"""A rules file as drafts: its sections as skills, and its single imperative bullets as lessons."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from hardwon.core.item import MAX_DESCRIPTION
from hardwon.core.lesson import Lesson
from hardwon.core.secrets.redact import redact
from hardwon.core.text import digest, shorten
from hardwon.lessons.exchange.json_lines import Incoming
from hardwon.lessons.skills.names import ascii_slug
from hardwon.sync.instructions.file_names import served_folder, source_rank
from hardwon.sync.instructions.header import read_header
from hardwon.sync.instructions.pieces import IMPORTED, key_of, split_pieces
from hardwon.sync.instructions.reader import read_instructions

MAX_BYTES = 2 * 1024 * 1024


def is_rules_file(path: str) -> bool:
    return path.lower().endswith((".md", ".mdc", ".markdown", ".txt")) or bool(source_rank(path))


def rules(path: str, text: str) -> Iterator[Incoming]:
    """`path` is from the repository's root, and says where the rules apply."""
    text = redact(text)
    sections = read_instructions(path, text)
    if sections and sections[0].kind == "skill":
        first, body = sections[0], read_header(text)[1].strip()
        yield _skill(first, first.name or "", first.description, body or first.text, key_of(text, ()), path)
        return
    header = read_header(text)[0]
    folder = posixpath.basename(served_folder(path))  # Many folders' files have a "Testing".
    for section in sections:
        for piece in split_pieces(section):
            if piece.lines is None:
                title = section.title
                name = posixpath.splitext(title)[0] if title == posixpath.basename(path) else title
                about = (header and header.description) or (section.context or "").rpartition("\n")[2]
                description = shorten(": ".join(dict.fromkeys(filter(None, (about, title)))), MAX_DESCRIPTION)
                yield _skill(section, f"{folder} {name}", description, piece.text, piece.key, section.id)
            else:
                fields = {"text": piece.text, "kind": "constraint", "paths": list(section.paths)}
                yield Incoming(_where(section), fields | {"source": section.id, IMPORTED: piece.key})


def _skill(section: Lesson, name: str, description: str | None, text: str, key: str, source: str) -> Incoming:
    slug = ascii_slug(name) or f"section-{digest(name, 6)}"
    fields = {"text": text, "kind": "skill", "name": slug, "description": description or name}
    return Incoming(_where(section), fields | {"paths": list(section.paths), "source": source, IMPORTED: key})


def _where(section: Lesson) -> str:
    return f"{section.source_path}, line {section.line}"
