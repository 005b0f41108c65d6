"""A made-up session of ordinary work, in which most calls deliver nothing."""

from __future__ import annotations

import json
import subprocess
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bench.generated import a_section
from bench.hook import HOOK, TOLD, ledger_sizes

_TURNS = 5


class Turn(NamedTuple):
    reads: int
    commands: int
    edits: int


MIXED, EDITS_ONLY = Turn(reads=8, commands=4, edits=3), Turn(reads=0, commands=0, edits=9)


def added_by_session(root: Path, env: dict[str, str], each_turn: Turn = MIXED) -> tuple[str, list[float]]:
    """What to call it, and the mean of `ledger_sizes` for each of its calls."""
    common = {"cwd": str(root), "model": "bench", "session_id": str(uuid.uuid4())}
    before, answers = ledger_sizes(root, env), []
    for name, fields in _events(root, a_section(root, env), each_turn):
        given = json.dumps(common | {"hook_event_name": name} | fields).encode()
        answers.append(subprocess.run(HOOK, input=given, env=env, capture_output=True, check=True).stdout)
    means = [(new - old) / len(answers) for old, new in zip(before, ledger_sizes(root, env), strict=True)]
    return f"Mean of a session: {len(answers)} calls, {sum(TOLD in it for it in answers)} deliver", means


def _events(root: Path, prompt: str, each_turn: Turn) -> Iterator[tuple[str, dict[str, object]]]:
    """Each turn works in a folder that is new to the attempt."""
    yield "SessionStart", {"source": "startup"}
    for turn in range(1, _TURNS + 1):
        file = root / f"src/area{turn}/part{turn}/orders.py"
        yield "UserPromptSubmit", {"prompt": prompt if turn == 1 else "Now do the same in the next module."}
        for _ in range(each_turn.reads):
            yield "PostToolUse", {"tool_name": "Read", "tool_input": {"file_path": str(file)}}
        for number in range(each_turn.edits):
            old, new = f"order.amount * {number + 50}\n", f"order.amount * {number + 50} + fee\n"
            change = {"file_path": str(file), "old_string": old, "new_string": new}
            yield "PreToolUse", {"tool_name": "Edit", "tool_input": change}
            file.write_text(file.read_text().replace(old, new))
            yield "PostToolUse", {"tool_name": "Edit", "tool_input": change}
        for name in ("PreToolUse", "PostToolUse") * each_turn.commands:
            yield name, {"tool_name": "Bash", "tool_input": {"command": "make test"}}
        yield "Stop", {}
