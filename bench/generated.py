"""A made-up repository of any size."""

from __future__ import annotations

import json
import random
import subprocess
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bench.timing import BIN
from hardwon.core.guard import DUES
from hardwon.core.lesson_fields import lesson_from
from hardwon.core.review import Review
from hardwon.core.text import digest
from hardwon.store.journal import together
from hardwon.store.layout import FOLDER, find_layout
from hardwon.store.shelf import Shelf
from hardwon.system.files import now

FILE = "src/area3/part3/orders.py"  # In a repository of any size.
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


def hardwon(root: Path, env: dict[str, str], *arguments: str) -> Any:
    argv = [BIN / "hardwon", *arguments, "--json"]
    return json.loads(subprocess.run(argv, cwd=root, env=env, capture_output=True, check=True).stdout)


def build(
    root: Path, env: dict[str, str], lessons: int, *, as_files: bool = False, new_kinds: bool = False
) -> None:
    """One in twenty lessons has a guard, and every guard covers all of src/.

    The others are sections, ten to a folder, or with `as_files` admitted lessons on the same folders.
    The guards are on code, or with `new_kinds` they are `path`, `run` and `change` in turn.
    """

    def git(*arguments: str) -> None:
        subprocess.run(["git", *arguments], cwd=root, env=env, check=True, capture_output=True)

    root.mkdir()
    git("init", "--initial-branch=main")
    git("config", "user.name", "Bench")
    git("config", "user.email", "bench@example.org")
    git("config", "gc.auto", "0")  # It would run in the background, while we measure.
    prose, guards = Prose(), lessons // 20
    (root / "CLAUDE.md").write_text("# Made up\n")  # With this, Claude Code leaves AGENTS.md to the hook.
    shelved = []
    for number in range((lessons - guards) // _PER_FILE):
        path = f"src/area{number % 10}/part{number}" if number else ""
        (root / path).mkdir(parents=True, exist_ok=True)
        sections = [f"## {prose.words(4)}\n{prose.words(45)}.\n" for _ in range(_PER_FILE)]
        if as_files:
            shelved += [{"text": text, "paths": [path] if path else []} for text in sections]
        else:
            (root / path / "AGENTS.md").write_text("\n".join(sections))
        (root / path / "orders.py").write_text(module(number))
    for number in range(10):
        (root / f"src/changed{number}.py").write_text(module(number))
    hardwon(root, env, "init", "--agent", "claude-code")
    guarded = _path_guard_or_duty if new_kinds else _guarded
    _admit(root, shelved + [guarded(number + 10, prose) for number in range(guards)])
    git("add", "-A")
    git("commit", "-m", "Made up")
    hardwon(root, env, "sync")


def a_section(root: Path, env: dict[str, str]) -> str:
    """The title and the words of the first lesson on FILE."""
    lesson = hardwon(root, env, "near", FILE, "--limit", "1")["lessons"][0]
    return lesson["text"] if lesson["status"] == "admitted" else f"## {lesson['title']}\n{lesson['text']}"


def _admit(root: Path, lessons: list[dict[str, object]]) -> None:
    """Straight onto the shelf: the command line would prove each guard again, which is not what is timed."""
    shelf = Shelf("repo", str(root / FOLDER), FOLDER)
    with (
        patch("os.fsync"),
        together(find_layout(str(root))) as batch,
    ):  # Fsync would take most of the bench's time.
        for number, fields in enumerate(lessons):
            lesson = shelf.write(lesson_from(fields, id=digest(f"lesson {number}")), batch)
            shelf.add_review(Review(digest(f"review {number}"), "admit", "Bench", now(), lesson), batch)


def _guarded(number: int, prose: Prose) -> dict[str, object]:
    call = f"send_{number}"
    check = (
        {"regex": rf"\b{call}\(\w+\)"} if number % 3 == 0 else {"ast": f"{call}($A)", "language": "python"}
    )
    guard = check | {"bad": f"{call}(x)", "good": f"{call}(x, timeout=5)", "mode": "block"}
    text = f"Give {call} a timeout. {prose.words(20)}."
    return {"text": text, "kind": "constraint", "paths": ["src"], "guard": guard}


def _path_guard_or_duty(number: int, prose: Prose) -> dict[str, object]:
    command, notes, made = f"make check{number}", f"docs/notes{number}.md", f"src/made{number}"
    due = DUES[number // 3 % 3]
    guards = (
        {"path": made, "bad": f"{made}/a.py", "good": FILE},
        {"run": rf"{command}\b", "bad": "make", "good": command, "due": due},
        {"change": notes, "bad": FILE, "good": notes, "due": due},
    )
    guard = guards[number % 3] | {"mode": "block"}
    return {
        "text": f"Rule {number}. {prose.words(20)}.",
        "kind": "constraint",
        "paths": ["src"],
        "guard": guard,
    }
