"""The hook's calls that are timed, and what each adds to the ledger."""

from __future__ import annotations

import gzip
import json
import sqlite3
import subprocess
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bench.generated import FILE, Prose, a_section, hardwon, module
from bench.timing import BIN, Case

HOOK = [BIN / "hardwon-hook", "claude-code"]
TOLD = b"additionalContext"
_CALLS_WEIGHED = 10


def cases(root: Path, env: dict[str, str], run: str) -> list[Case]:
    """`run` sets these attempts apart from any that the repository has seen."""

    def event(name: str, attempt: str, **fields: object) -> Callable[[int], bytes]:
        """Each round is a new attempt, so nothing has been told yet."""
        common = {"cwd": str(root), "hook_event_name": name, "model": "bench", **fields}
        return lambda number: json.dumps(common | {"session_id": f"{run}-{attempt}-{number}"}).encode()

    def edit(attempt: str, new: str) -> Callable[[int], bytes]:
        change = {"file_path": file, "old_string": "    total = order.amount * 50\n", "new_string": new}
        return event("PreToolUse", attempt, tool_name="Edit", tool_input=change)

    def shell(name: str, attempt: str) -> Callable[[int], bytes]:
        return event(name, attempt, tool_name="Bash", tool_input={"command": "make generate"})

    def send(*payloads: bytes) -> None:
        for payload in payloads:
            subprocess.run(HOOK, input=payload, env=env, capture_output=True)

    def begin_a_turn(number: int) -> None:
        send(event("SessionStart", "first")(number))

    def run_a_command(number: int) -> None:
        send(event("SessionStart", "later")(number))
        send(shell("PreToolUse", "later")(number), shell("PostToolUse", "later")(number))

    def work_a_turn(number: int) -> None:
        send(event("SessionStart", "stop")(number), shell("PreToolUse", "stop")(number))
        for at in range(10):
            (root / f"src/changed{at}.py").write_text(module(at) + f"send_11(order, timeout={number})\n")
        send(shell("PostToolUse", "stop")(number))

    file, section = str(root / FILE), a_section(root, env)
    read = event("PostToolUse", "read", tool_name="Read", tool_input={"file_path": file})
    clean = edit("clean", "    total = send_11(order, timeout=1)\n")
    denied = edit("denied", "    total = send_11(order)\n")
    short = event("UserPromptSubmit", "short", prompt=section)
    long = event("UserPromptSubmit", "long", prompt=f"{section} {Prose().words(2000)}"[:10_000])
    start = event("SessionStart", "start", source="startup")
    stop = event("Stop", "stop")
    return [
        Case("Read that delivers", HOOK, read, TOLD, targets={1000: 2.5, 10_000: 3}),
        Case("Edit of a 500-line file, clean", HOOK, clean, targets={1000: 3.5, 10_000: 4.5}),
        Case("Edit of a 500-line file, denied", HOOK, denied, b"deny", targets={1000: 3.5, 10_000: 4.5}),
        Case("Prompt that matches", HOOK, short, TOLD, targets={1000: 3.5, 10_000: 4}),
        Case("Prompt of 10,000 characters", HOOK, long, b"", targets={1000: 3.5, 10_000: 4}),
        Case("Start", HOOK, start, TOLD, targets={1000: 6, 10_000: 6}),
        Case("A turn's first shell call", HOOK, shell("PreToolUse", "first"), prepare=begin_a_turn),
        Case("A later shell call", HOOK, shell("PreToolUse", "later"), prepare=run_a_command),
        Case("Stop, 10 files changed", HOOK, stop, prepare=work_a_turn, targets={1000: 9, 10_000: 12}),
    ]


def ledger_sizes(root: Path, env: dict[str, str]) -> tuple[int, int, int]:
    """Events, bytes of spool before packing, and bytes of the ledger's pages, indexes and all."""
    hardwon(root, env, "receipt", "list", "--limit", "1")  # Folds the spools in.
    spools = sum(file.stat().st_size for file in (root / ".git/hardwon/spool").glob("*.jsonl"))
    spools += sum(len(gzip.decompress(it.read_bytes())) for it in root.glob(".git/hardwon/spool/packed/*.gz"))
    sql = "SELECT (SELECT total(events) FROM counts), sum(pgsize - unused) FROM dbstat"
    with closing(sqlite3.connect(root / ".git/hardwon/ledger.db")) as ledger:
        events, used = ledger.execute(sql).fetchone()
    return events, spools, used


def added_by(case: Case, root: Path, env: dict[str, str]) -> list[float]:
    """To each of `ledger_sizes`, by a call that is not an attempt's first."""
    for number in range(_CALLS_WEIGHED):
        idle = json.loads(case.stdin(number)) | {"hook_event_name": "PreToolUse", "tool_name": "Read"}
        subprocess.run(HOOK, input=json.dumps(idle).encode(), env=env, check=True)
        case.prepare(number)
    before = ledger_sizes(root, env)
    for number in range(_CALLS_WEIGHED):
        case.time(root, env, number)
    return [(new - old) / _CALLS_WEIGHED for old, new in zip(before, ledger_sizes(root, env), strict=True)]
