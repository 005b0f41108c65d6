"""The hook's calls that are timed among 50 `path`, `run` and `change` guards, all on the files that change."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench.generated import FILE, module
from bench.hook import HOOK, TOLD
from bench.timing import Case

Payload = Callable[[int], bytes]  # For a round.


def cases(root: Path, env: dict[str, str]) -> list[Case]:
    def event(name: str, attempt: str, **fields: object) -> Payload:
        common = {"cwd": str(root), "hook_event_name": name, "model": "bench", **fields}
        return lambda number: json.dumps(common | {"session_id": f"{attempt}-{number}"}).encode()

    def shell(name: str, attempt: str, line: str = "make generate") -> Payload:
        return event(name, attempt, tool_name="Bash", tool_input={"command": line})

    def edit(name: str, attempt: str, path: str) -> Payload:
        change = {"file_path": str(root / path), "old_string": "amount * 50\n", "new_string": "amount * 5\n"}
        return event(name, attempt, tool_name="Edit", tool_input=change)

    def after_work(attempt: str) -> Callable[[int], None]:
        """A command has changed ten files."""

        def send(payload: bytes) -> None:
            subprocess.run(HOOK, input=payload, env=env, capture_output=True)

        def work(number: int) -> None:
            send(event("SessionStart", attempt)(number))
            send(shell("PreToolUse", attempt)(number))
            for at in range(10):
                (root / f"src/changed{at}.py").write_text(f"{module(at)}# {attempt} {number}\n")
            send(shell("PostToolUse", attempt)(number))

        return work

    read = event("PostToolUse", "read", tool_name="Read", tool_input={"file_path": str(root / FILE)})
    denied = edit("PreToolUse", "denied", "src/made12/a.py")
    duty = shell("PreToolUse", "duty", "make check10")
    commit = shell("PreToolUse", "commit", "git commit -am Work")
    stop = event("Stop", "stop")
    return [
        Case("Read that delivers", HOOK, read, TOLD, targets={1000: 2.5}),
        Case("Edit of a 500-line file, clean", HOOK, edit("PreToolUse", "clean", FILE), targets={1000: 3.5}),
        Case("Edit, denied for its path", HOOK, denied, b"deny", targets={1000: 3.5}),
        Case("After an edit", HOOK, edit("PostToolUse", "landed", FILE), TOLD, targets={1000: 3.5}),
        Case("A later shell call", HOOK, shell("PreToolUse", "later"), prepare=after_work("later")),
        Case("A shell call that does a duty", HOOK, duty, prepare=after_work("duty")),
        Case("Commit, refused", HOOK, commit, b"deny", prepare=after_work("commit")),
        Case(
            "Stop, 10 files changed, sent back", HOOK, stop, b"block", after_work("stop"), targets={1000: 9}
        ),
    ]
