"""What learning from transcripts, and replaying them, cost beside parsing them: python -m bench.transcripts"""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.timing import BIN, Case, measure, print_table, scratch_environment

_TURNS = 8
_CALLS_IN_A_TURN = 12
_MOST_TIMES = 3
_MOST_MEGABYTES = 200
_WORDS = [
    "order",
    "total",
    "cache",
    "retry",
    "branch",
    "ledger",
    "parser",
    "window",
    "folder",
    "result",
    "signal",
    "column",
    "helper",
    "test",
]
_PARSE = """import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    for line in path.open("rb"):
        json.loads(line)"""


def _prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_WORDS, k=words))


def _code(chance: random.Random, lines: int) -> str:
    return "\n".join(f'\t{chance.choice(_WORDS)} = load("{_prose(chance, 3)}")' for _ in range(lines))


def _call(chance: random.Random, id: str) -> Iterator[dict[str, Any]]:
    """A read, an edit or a command, with the copies of the file that the client stores."""
    tool, code = chance.choice(("Read", "Edit", "Bash")), _code(chance, 200)
    given = {
        "file_path": "app.py",
        "old_string": code[:200],
        "new_string": code[-300:],
        "command": "make test",
    }
    failed = tool == "Bash" and chance.random() < 0.1
    output = f"Exit code 1\napp.py:7: {_prose(chance, 3)}" if failed else code if tool == "Read" else "Done"
    use = {"type": "tool_use", "id": id, "name": tool, "input": given}
    result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
    yield {"type": "assistant", "message": {"content": [use], "usage": dict.fromkeys(_WORDS, 1000)}}
    yield {"type": "progress", "data": {"type": "hook_progress", "command": "true"}}
    yield {"type": "user", "message": {"content": [result]}, "toolUseResult": {"originalFile": code}}


def _records(attempt: int) -> Iterator[dict[str, Any]]:
    chance = random.Random(attempt)
    for turn in range(_TURNS):
        yield {"type": "user", "message": {"content": _prose(chance, 20)}}
        for number in range(_CALLS_IN_A_TURN):
            yield from _call(chance, f"{attempt}-{turn}-{number}")
        yield {"type": "assistant", "message": {"content": [{"type": "text", "text": _prose(chance, 150)}]}}


def _write_transcripts(folder: Path, root: Path, attempts: int) -> None:
    folder.mkdir(parents=True)
    for attempt in range(attempts):
        with open(folder / f"{attempt}.jsonl", "w", encoding="utf-8") as file:
            for number, record in enumerate(_records(attempt)):
                whole = {"cwd": str(root), **record, "uuid": f"{attempt}-{number}"}
                print(json.dumps(whole, separators=(",", ":")), file=file)


def _guards() -> Iterator[dict[str, Any]]:
    """Thirty, of every kind that can be replayed. Their words are in nearly every edit, which is the worst case."""
    for word in _WORDS[:8]:
        yield {"ast": f"{word}($$$)", "language": "python", "bad": f"{word}(1)", "good": "fine(1)"}
        yield {"regex": f'load\\("{word} {word}', "bad": f'load("{word} {word}")', "good": "fine"}
    for word in _WORDS[:6]:
        yield {"command": f"make {word}", "bad": f"make {word}", "good": "make"}
    for word in _WORDS[:4]:
        yield {"run": f"make {word}", "bad": "make", "good": f"make {word}"}
    for word in _WORDS[:2]:
        yield {"path": f"{word}/**", "bad": f"{word}/a", "good": "a"}
        yield {"change": f"{word}.md", "bad": "a", "good": f"{word}.md"}


def _replaying(root: Path, env: dict[str, str]) -> tuple[Case, Case]:
    lines = "".join(json.dumps({"text": "A rule.", "guard": guard}) + "\n" for guard in _guards())
    subprocess.run([BIN / "hardwon", "import", "-"], input=lines.encode(), cwd=root, env=env, check=True)
    forget = "rm -rf .git/hardwon/ledger.db* .git/hardwon/assessment.db .git/hardwon/spool"
    program = BIN / "hardwon"
    afresh: list[str | Path] = ["/bin/sh", "-c", f'{forget} && "$0" report', program]
    first = Case("The first `report`, with 30 guards", afresh, expect=b"broken")
    return first, Case("`report`, with nothing new", [program, "report"], expect=b"broken")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=140)
    attempts = parser.parse_args().attempts
    with tempfile.TemporaryDirectory() as scratch:
        root, home = Path(scratch).resolve() / "project", Path(scratch) / "home"
        env = scratch_environment(home)
        subprocess.run(["git", "init", "-q", root], env=env, check=True)
        folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(root))
        _write_transcripts(folder, root, attempts)
        size = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
        parse = Case(f"Parsing {size:.0f} MB as JSON", [sys.executable, "-c", _PARSE, folder])
        command: list[str | Path] = [BIN / "hardwon", "learn", "--transcripts"]
        expect = f"{attempts * _TURNS:,} typed messages".encode()
        first = Case("`learn --transcripts --dry-run`", [*command, "--dry-run"], expect=expect)
        again = Case("`learn --transcripts`, with nothing new", command, expect=expect)
        measure([parse, first], root, env, rounds=3)
        measure([again], root, env, rounds=3)
        replay, replay_again = _replaying(root, env)
        measure([replay], root, env, rounds=3)
        measure([replay_again], root, env, rounds=3)
    cases = (parse, first, again, replay, replay_again)
    rows = [(it.name, f"{it.median / parse.median:.1f}", f"{it.megabytes:.0f}") for it in cases]
    print_table(("Transcripts", "Times the parse", "Peak MB"), rows)
    if first.median > _MOST_TIMES * parse.median or first.megabytes > _MOST_MEGABYTES:
        sys.exit(f"The target is {_MOST_TIMES} times the parse, in {_MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
