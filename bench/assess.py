"""The assessment's cost, from spool files to a printed report: python -m bench.assess [--receipts N]..."""

from __future__ import annotations

import argparse
import json
import random
import statistics
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bench.generated import build, hardwon
from bench.timing import BIN, Case, print_table, scratch_environment
from hardwon.evidence.counting.attempt_record import stamp

PER_ATTEMPT = 100  # Receipts: 35 delivered, 35 exposed, 20 runs at an edit and 10 at the stop.


class History:
    """A tenth of the attempts are denied once, 5% write through the shell, 2% die and 2% prove to be misses."""

    def __init__(self, root: Path, lessons: list[dict[str, Any]]) -> None:
        self.spools = root / ".git/hardwon/spool"
        named = [({"lesson": it["id"], "version": it["version"]}, it["guard"]) for it in lessons]
        self.lessons = [name for name, _ in named]
        self.guards = [name for name, guard in named if guard]
        texts = (root / ".git/hardwon/texts").iterdir()
        self.set = next(it.name for it in texts if it.read_text().count('"mode"') == len(self.guards))
        self.random = random.Random(0)
        self.now = datetime.now(UTC)
        self.attempts = self.caught = self.missed = 0

    def add_attempt(self) -> None:
        self.attempts += 1
        attempt = f"{self.random.getrandbits(128):032x}"
        with open(self.spools / f"{attempt}.jsonl", "w") as file:
            for event in self._events():
                self.now += timedelta(seconds=1)
                common = {
                    "id": f"{self.random.getrandbits(64):016x}",
                    "at": stamp(self.now),
                    "attempt": attempt,
                }
                file.write(f"\n{json.dumps({'kind': None} | common | event, separators=(',', ':'))}\n")
        self.now += timedelta(minutes=15)

    def _events(self) -> Iterator[dict[str, Any]]:
        choose, fate = self.random.choice, self.random.random()
        agent, deleted = choose(("claude-code", "codex", "gemini")), f"{self.spools}-gone/{self.attempts}"
        yield {"kind": "attempt", "agent": agent, "model": choose("ab"), "transcript": deleted}
        yield {"kind": "baseline", "head": "0" * 40, "reflog": 0}
        for _ in range(5):
            told = self.random.sample(self.lessons, 7)
            about = {"channel": "hook", "manifest": self._hashes(2), "occasion": "read"}
            yield {
                "kind": "delivered",
                **about,
                "lessons": [it | {"twin": "0" * 12, "tokens": 80} for it in told],
            }
            yield from ({"kind": "exposed", **about, **it} for it in told)
        paths = [f"src/area{n % 10}/module{n}.py" for n in self.random.sample(range(2000), 10)]
        ran = {"kind": "guard-ran", "guards": self.set}
        for number, path in enumerate(paths * 2):
            lines = self._hashes(12)
            if number == 0 and fate < 0.1:
                self.caught += 1
                hit = choose(self.guards) | {"mode": "block", "line": 1, "hash": lines[:8]}
                yield ran | {"checkpoint": "edit", "path": path, "fired": [hit], "denied": True}
                continue
            yield ran | {"checkpoint": "edit", "path": path}
            yield {"kind": "write", "path": path, "lines": lines}
            yield {"kind": "landed", "paths": [path]}
        if 0.1 < fate < 0.12:
            self.missed += 1
            seen = {"lesson": choose(self.guards)["lesson"], "path": path, "line": 1, "hash": lines[:8]}
            yield {"kind": "sighting", "attempt": None, "source": "sarif", **seen}
        dies = fate > 0.98
        if not dies:
            yield {"kind": "stop"}
        if 0.2 < fate < 0.25:
            yield {"kind": "found", "path": paths[0], "lines": self._hashes(12)}
        yield from (ran | {"checkpoint": "edit" if dies else "stop", "path": path} for path in paths)
        if not dies:
            yield {"kind": "scan", "files": len(paths)}

    def _hashes(self, count: int) -> str:
        return self.random.randbytes(4 * count).hex()


def timed_report(root: Path, env: dict[str, str]) -> tuple[float, float]:
    case = Case("report", [BIN / "hardwon", "report"], expect=b"")
    return case.weigh(root, env, 0), case.megabytes


def measure(root: Path, env: dict[str, str], lessons: int, receipts: int) -> list[tuple[float, float]]:
    """Seconds and megabytes of the first report, of one with nothing new, and of one with a new attempt."""
    build(root, env, lessons)
    history = History(root, hardwon(root, env, "list")["lessons"])
    for _ in range(receipts // PER_ATTEMPT):
        history.add_attempt()
    first = timed_report(root, env)
    again = statistics.median_low(timed_report(root, env) for _ in range(5))
    history.add_attempt()
    runs = [first, again, timed_report(root, env)]
    cells = hardwon(root, env, "report")["cells"]
    counted = [sum(cell[name] for cell in cells) for name in ("numerator", "denominator")]
    if counted != [history.caught, history.caught + history.missed]:
        sys.exit(f"It counted {counted}, of {history.caught} catches and {history.missed} misses.")
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--receipts", type=int, action="append")
    parser.add_argument("--lessons", type=int, default=400, help="One in twenty has a guard.")
    options = parser.parse_args()
    sizes, rows, firsts = options.receipts or [100_000, 1_000_000], [], []
    for receipts in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            root, env = Path(scratch, "project").resolve(), scratch_environment(Path(scratch))
            runs = measure(root, env, options.lessons, receipts)
        firsts.append(runs[0][0])
        figures = (f"{seconds:.2f} s, {peak:.0f} MB" for seconds, peak in runs)
        rows.append([f"{receipts:,} receipts", *figures, f"{firsts[-1] / firsts[0]:.1f}×"])
    subject = f"`report`, {options.lessons // 20} guards"
    print_table((subject, "First", "Nothing new", "One new attempt", "Growth of the first"), rows)


if __name__ == "__main__":
    main()
