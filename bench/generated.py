"""A made-up repository of any size, set up through the command line."""

from __future__ import annotations

import json
import random
import subprocess
from pathlib import Path

from bench.timing import BIN

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_PER_FILE = 10


class Prose:
    """Made-up words with the skewed frequencies of real ones."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        self._words = ["".join(self._random.choices(_SYLLABLES, k=3)) for _ in range(20_000)]
        self._weights = [0.0]
        for rank in range(1, len(self._words)):
            self._weights.append(self._weights[-1] + 1 / rank)

    def words(self, count: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=count))


def module(number: int) -> str:
    """500 lines. It calls five of the guarded functions properly, so those guards must parse it."""
    function = (
        "def step_{0}(order):\n    total = order.amount * {0}\n    return send_{1}(total, timeout=5)\n\n\n"
    )
    return f"# {number}\n" + "".join(function.format(n, 10 + n % 5) for n in range(100))[:-1]


def build(root: Path, env: dict[str, str], lessons: int) -> None:
    """One in twenty lessons has a guard, and every guard covers all of src/."""

    def run(*argv: str | Path, given: str = "") -> str:
        return subprocess.run(
            argv, input=given, cwd=root, env=env, check=True, capture_output=True, text=True
        ).stdout

    root.mkdir()
    run("git", "init", "--initial-branch=main")
    run("git", "config", "user.name", "Bench")
    run("git", "config", "user.email", "bench@example.org")
    prose, guards = Prose(), lessons // 20
    (root / "CLAUDE.md").write_text(
        "# Made up\n"
    )  # With this here, Claude Code leaves AGENTS.md to the hook.
    for number in range((lessons - guards) // _PER_FILE):
        folder = root / f"src/area{number % 10}/part{number}" if number else root
        folder.mkdir(parents=True, exist_ok=True)
        sections = (f"## {prose.words(4)}\n{prose.words(45)}.\n" for _ in range(_PER_FILE))
        (folder / "AGENTS.md").write_text("\n".join(sections))
        (folder / "orders.py").write_text(module(number))
    run(BIN / "hardwon", "init", "--agent", "claude-code")
    lines = "\n".join(json.dumps(_guarded(number + 10, prose)) for number in range(guards))
    ids = json.loads(run(BIN / "hardwon", "import", "-", "--json", given=lines))["ids"]
    run(BIN / "hardwon", "review", "admit", *ids)
    run("git", "add", "-A")
    run("git", "commit", "-m", "Made up")


def _guarded(number: int, prose: Prose) -> dict[str, object]:
    call = f"send_{number}"
    check = (
        {"regex": rf"\b{call}\(\w+\)"} if number % 3 == 0 else {"ast": f"{call}($A)", "language": "python"}
    )
    guard = check | {"bad": f"{call}(x)", "good": f"{call}(x, timeout=5)", "mode": "block"}
    return {"text": f"Give {call} a timeout. {prose.words(20)}.", "paths": ["src"], "guard": guard}
