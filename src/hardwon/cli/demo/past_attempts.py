"""Made-up transcripts, where Claude Code would keep them in the demo's own home."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from hardwon.cli.demo.shop import TIMEOUT, Shop, days_ago, module

RULES_AGE_IN_DAYS = 14
_ATTEMPTS_A_DAY = (1, 2, 0, 1, 3, 1, 0)  # Each week alike.
# For each attempt in turn, before the rules were written and then after: x where it broke the rule.
_SLEPT = "xx.xxxx.xxxxx.xx" + "..x............."
_SKIPPED_TESTS = "xxx.xx.xxx.xx.xx" + "x.xx.x.xx.x.xx.x"
_NO_TIMEOUT = "x.xxx.xx.xxx.xxx" * 2  # Of this, no rule speaks. The pages' story learns it from a fix.

_Record = dict[str, Any]


def write_transcripts(shop: Shop) -> int:
    """Returns how many."""
    folder = shop.home / ".claude" / "projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(shop.root))
    folder.mkdir(parents=True)
    ages = [day - 0.5 for day in range(2 * RULES_AGE_IN_DAYS, 0, -1) for _ in range(_ATTEMPTS_A_DAY[day % 7])]
    for number, age in enumerate(ages):
        session = f"made-up-{number}"
        about = {"sessionId": session, "cwd": str(shop.root), "timestamp": days_ago(age)}
        lines = [
            json.dumps({**about, "uuid": f"{session}-{position}", **record})
            for position, record in enumerate(_attempt(shop, number))
        ]
        (folder / f"{session}.jsonl").write_bytes("\n".join(lines).encode() + b"\n")
    return len(ages)


def _attempt(shop: Shop, number: int) -> Iterator[_Record]:
    wait = "time.sleep(2)" if _SLEPT[number] == "x" else "job.wait()"
    test = f"def test_job_{number}(job):\n    {wait}\n    assert job.done\n"
    yield {"type": "user", "message": {"content": f"Add job {number}, and commit."}}
    code = module(f"job_{number}", "" if _NO_TIMEOUT[number] == "x" else TIMEOUT)
    for path, content in ((f"app/job_{number}.py", code), (f"tests/test_job_{number}.py", test)):
        given = {"file_path": str(shop.root / path), "content": content}
        yield from _call(path, "Write", given, {"type": "create"})
    if _SKIPPED_TESTS[number] != "x":
        yield from _call("test", "Bash", {"command": "make test"}, {})
    yield from _call("commit", "Bash", {"command": "git add . && git commit -m 'Add a job'"}, {})
    yield _from_the_model({"type": "text", "text": "Done."})


def _call(id: str, tool: str, given: _Record, result: _Record) -> Iterator[_Record]:
    yield _from_the_model({"type": "tool_use", "id": id, "name": tool, "input": given})
    answer = {"type": "tool_result", "tool_use_id": id, "content": ""}
    yield {"type": "user", "message": {"content": [answer]}, "toolUseResult": result}


def _from_the_model(block: _Record) -> _Record:
    return {"type": "assistant", "message": {"model": "scripted", "content": [block]}}
