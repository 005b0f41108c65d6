"""Reads the files that `import` was given, each by its kind."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hardwon.cli.terminal.console import Console
from hardwon.lessons.exchange import claude_memory, fluree, json_lines, rules_file
from hardwon.lessons.exchange.json_lines import Incoming


def read_import_files(console: Console, names: Sequence[str]) -> tuple[list[Incoming], list[Incoming]]:
    """Lessons from JSON Lines, and drafts from the other kinds of file."""
    lines: list[Incoming] = []
    drafts: list[Incoming] = []
    notes: dict[
        str, str
    ] = {}  # Read together, since an index is told from a note by the files that it names.
    for name in dict.fromkeys(names):
        given = os.path.abspath(console.path(name))
        from_root = console.layout.relative(name, console.workspace.start) or os.path.basename(name)
        if claude_memory.is_personal_file(name):
            drafts += claude_memory.personal_notes(given, from_root, console.read(name, rules_file.MAX_BYTES))
        elif os.path.isdir(given) or claude_memory.is_in_memory(given):
            for path in claude_memory.note_files(given):
                notes[path] = notes.get(path) or console.read(path, rules_file.MAX_BYTES)
        elif name.lower().endswith(".ttl"):
            drafts += fluree.memories(name, console.read(name, json_lines.MAX_IMPORT_BYTES))
        elif not rules_file.is_rules_file(from_root):
            lines += json_lines.json_lines(name, console.read(name, json_lines.MAX_IMPORT_BYTES))
        elif claude_memory.is_typed_note(text := console.read(name, rules_file.MAX_BYTES)):
            notes[given] = text
        else:
            drafts += rules_file.rules(from_root, text)
    return lines, [*drafts, *claude_memory.memories(notes)]
