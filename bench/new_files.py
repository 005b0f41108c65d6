"""What thousands of new files cost a turn: python -m bench.new_files [--files N]..."""

from __future__ import annotations

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.generated import build
from bench.hook import HOOK
from bench.timing import print_table, scratch_environment

_ROUNDS = 3
_MODULE = "def step_{0}(order):\n    total = order.amount * {0}\n    return total\n\n\n" * 10
_FOLDERS = {"no guard covers them": "node_modules", "every guard covers them": "src/generated"}


class Attempt:
    def __init__(self, root: Path, env: dict[str, str], name: str) -> None:
        self._root, self._env, self._name = root, env, name

    def send(self, event: str, **fields: object) -> tuple[bytes, float]:
        """The answer, and the processor time of the hook and of the git that it ran."""
        payload = {"session_id": self._name, "cwd": str(self._root), "hook_event_name": event, **fields}
        before = _processor_seconds()
        done = subprocess.run(HOOK, input=json.dumps(payload).encode(), env=self._env, capture_output=True)
        return done.stdout, _processor_seconds() - before

    def play_a_turn(self, contents: dict[str, str]) -> tuple[float, float, int]:
        """One shell call writes the files and a mistake. Returns its cost, the stop's, and the bytes stored."""
        before = self._stored()
        self.send("UserPromptSubmit", prompt="Go on.")
        call = {"tool_name": "Bash", "tool_input": {"command": "make generate"}}
        _, call_seconds = self.send("PreToolUse", **call)
        mistake = {f"src/mistake_{self._name}.py": "send_11(order)\n"}
        for path, text in (contents | mistake).items():
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
            (self._root / path).write_text(text)
        self.send("PostToolUse", **call)
        answer, stop_seconds = self.send("Stop")
        if f"mistake_{self._name}.py".encode() not in answer:
            sys.exit(f"The stop missed the mistake. It answered {answer[:300]!r}")
        return call_seconds, stop_seconds, self._stored() - before

    def _stored(self) -> int:
        stored = (self._root / ".git/hardwon").rglob("*")
        return sum(file.stat().st_size for file in stored if file.is_file() and file.suffix != ".db")


def _processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _row(root: Path, env: dict[str, str], count: int, case: str) -> list[str]:
    contents = {f"{_FOLDERS[case]}/part{n // 20}/module{n}.py": _MODULE.format(n) for n in range(count)}
    rounds = []
    for number in range(_ROUNDS):
        subprocess.run(["git", "clean", "-fdq"], cwd=root, env=env, check=True)
        name = f"{count}_{len(case)}_{number}"
        _, stop, stored = Attempt(root, env, f"new_{name}").play_a_turn(contents)
        later_call, later_stop, later_stored = Attempt(root, env, f"later_{name}").play_a_turn({})
        rounds.append((stop, later_call, later_stop, max(stored, later_stored)))
    *seconds, most = (statistics.median(column) for column in zip(*rounds, strict=True))
    return [f"{count:,}, {case}", *(f"{each:.2f} s" for each in seconds), f"{most / 1000:.1f} KB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, action="append")
    counts = parser.parse_args().files or [700, 7000]
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        root, env = home / "project", scratch_environment(home)
        build(root, env, 1000)
        header = ("New files", "Their stop", "A later turn's first shell call", "Its stop", "A turn stores")
        print_table(header, [_row(root, env, count, case) for case in _FOLDERS for count in counts])


if __name__ == "__main__":
    main()
