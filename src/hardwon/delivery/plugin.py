"""An exported plugin beside the hook. Only the plugin knows that it is enabled, so it is the one to give way."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import sys
from collections.abc import Sequence

from hardwon.agents.clients import claude_code
from hardwon.agents.settings.entries import ANY_PROGRAMS, our_entries
from hardwon.agents.settings.install import settings_text
from hardwon.core import fence
from hardwon.delivery import occasions
from hardwon.delivery.fitting import Selected
from hardwon.store.index.reader import Index
from hardwon.store.layout import Layout
from hardwon.system import files

LESSONS, ENTRIES = "lessons.txt", "lessons.json"  # The text that it tells, and each lesson's part of it.
_PROGRAM = "program"  # In our folder of the git folder: where `hardwon` is, which need not be on the PATH.
_MAX_BYTES = 1024 * 1024

# Wherever hardwon is missing or fails, the plugin tells all its lessons.
COMMAND = (
    '{ cd "${CLAUDE_PROJECT_DIR:-.}" && folder=$(git rev-parse --git-common-dir)'
    f' && program=$(cat "$folder/hardwon/{_PROGRAM}" || echo hardwon)'
    ' && "$program" export --plugin "${CLAUDE_PLUGIN_ROOT}" --tell; } 2>/dev/null'
    f' || cat "${{CLAUDE_PLUGIN_ROOT}}/{LESSONS}"'
)


def entries_text(selected: Sequence[Selected]) -> str:
    return json.dumps({each.item.id: each.text for each in selected}, indent=2) + "\n"


def note_program(layout: Layout) -> None:
    memo = os.path.join(layout.shared, _PROGRAM)
    if program := shutil.which("hardwon", path=os.path.dirname(sys.executable)):
        files.write_atomically(memo, os.fsencode(program), durable=False)


def is_hook_working(layout: Layout, started_in: str) -> bool:
    """Claude Code reads the settings of the folder that it starts in. They may name a program that is not here."""
    if not os.path.samefile(started_in, layout.root):
        return False
    start = next(wire for wire in claude_code.wires(ANY_PROGRAMS) if "SessionStart" in wire.keys)
    groups = our_entries(settings_text(layout, claude_code.HOOKS), start)
    commands = (shlex.split(hook.get("command", "")) for group in groups for hook in group.get("hooks", ()))
    return any(words and "hardwon" in words[0] and shutil.which(words[0]) for words in commands)


def text_to_tell(folder: str, index: Index | None) -> str:
    """Without the lessons that the hook answers for. `index` is None where no hook runs."""
    whole = files.read_text(os.path.join(folder, LESSONS), _MAX_BYTES)
    if index is None:
        return whole
    entries: dict[str, str] = json.loads(files.read_text(os.path.join(folder, ENTRIES), _MAX_BYTES))
    targeted = occasions.audience_for(index, claude_code.NAME).targeted
    decided = (item for item in index.all_items() if item.status != "proposed")
    hooked = {item.id for item in decided if targeted or not item.package}
    rest = [text for id, text in entries.items() if id not in hooked]
    if len(rest) == len(entries):
        return whole
    _, opening, *_ = whole.split("\n")
    return fence.fenced("\n\n".join([opening, *rest]))[0] + "\n" if rest else ""
