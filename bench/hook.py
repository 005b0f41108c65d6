"""The hook's cost: python -m bench.hook [--lessons N]... [--rounds N]"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.generated import Prose, build, module
from bench.timing import BIN, Case, measure, scratch_environment

_FOLDER = "src/area3/part3"


def cases(root: Path, env: dict[str, str]) -> list[Case]:
    def event(name: str, attempt: str, **fields: object) -> Callable[[int], bytes]:
        """Each round is a new attempt, so nothing has been told yet."""
        common = {"cwd": str(root), "hook_event_name": name, "model": "bench", **fields}
        return lambda number: json.dumps(common | {"session_id": f"{attempt}-{number}"}).encode()

    def edit(attempt: str, new: str) -> Callable[[int], bytes]:
        change = {"file_path": file, "old_string": "    total = order.amount * 50\n", "new_string": new}
        return event("PreToolUse", attempt, tool_name="Edit", tool_input=change)

    def work_a_turn(number: int) -> None:
        subprocess.run(hook, input=event("SessionStart", "stop")(number), env=env, capture_output=True)
        for at, changed in enumerate(sorted(root.glob("src/area[12]/*/orders.py"))[:10]):
            changed.write_text(module(at) + f"send_11(order, timeout={number})\n")

    file = str(root / _FOLDER / "orders.py")
    hook = [BIN / "hardwon-hook", "claude-code"]
    section = (root / _FOLDER / "AGENTS.md").read_text().split("\n\n")[0]
    read = event("PostToolUse", "read", tool_name="Read", tool_input={"file_path": file})
    long_prompt = f"{section} {Prose().words(2000)}"[:10_000]
    return [
        Case("read that delivers", hook, read, b"additionalContext"),
        Case(
            "edit of a 500-line file, clean", hook, edit("clean", "    total = send_11(order, timeout=1)\n")
        ),
        Case(
            "edit of a 500-line file, denied", hook, edit("denied", "    total = send_11(order)\n"), b"deny"
        ),
        Case(
            "prompt that matches",
            hook,
            event("UserPromptSubmit", "short", prompt=section),
            b"additionalContext",
        ),
        Case("prompt of 10,000 characters", hook, event("UserPromptSubmit", "long", prompt=long_prompt), b""),
        Case("start", hook, event("SessionStart", "start", source="startup"), b"additionalContext"),
        Case("stop, 10 files changed", hook, event("Stop", "stop"), prepare=work_a_turn),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, action="append")
    parser.add_argument("--rounds", type=int, default=60)
    options = parser.parse_args()
    for lessons in options.lessons or [1000]:
        with tempfile.TemporaryDirectory() as scratch:
            root, env = Path(scratch, "project").resolve(), scratch_environment(Path(scratch))
            build(root, env, lessons)
            print(f"\nhardwon-hook with {lessons:,} lessons, {lessons // 20:,} of them guarded")
            measure(cases(root, env), root, env, options.rounds)


if __name__ == "__main__":
    main()
