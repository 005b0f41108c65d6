"""The assessment's cost, from spool files to a printed report: python -m bench.assess [--receipts N]..."""

from __future__ import annotations

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bench.generated import build
from bench.timing import BIN, scratch_environment
from hardwon.core.conduct import stamp

PER_ATTEMPT = 100  # Receipts: 35 delivered, 35 exposed, 20 runs at an edit and 10 at the stop.
_LESSONS = 400  # One in twenty has a guard.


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
        self.attempts = self.events = self.caught = self.missed = 0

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
                self.events += len(event.get("lessons", [event]))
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


def timed(root: Path, env: dict[str, str], *arguments: str) -> tuple[float, float, float, bytes]:
    """Seconds, seconds of CPU, peak megabytes and the output."""
    start = time.perf_counter()
    with subprocess.Popen(
        [BIN / "hardwon", *arguments], cwd=root, env=env, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`hardwon {' '.join(arguments)}` failed.")
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, output


def measure(root: Path, env: dict[str, str], receipts: int) -> tuple[float, float]:
    build(root, env, _LESSONS)
    history = History(root, json.loads(timed(root, env, "list", "--json")[3])["lessons"])
    for _ in range(receipts // PER_ATTEMPT):
        history.add_attempt()
    sizes = f"{history.events:,} events, {history.attempts:,} attempts, {len(history.guards)} guards"
    print(f"\nhardwon report on {receipts:,} receipts ({sizes})")
    first = timed(root, env, "report")
    again = [timed(root, env, "report") for _ in range(5)]
    history.add_attempt()
    rows = {
        "first": [first],
        "nothing new, median of 5": again,
        "one new attempt": [timed(root, env, "report")],
    }
    for name, runs in rows.items():
        seconds, cpu, megabytes = map(statistics.median, zip(*(run[:3] for run in runs), strict=True))
        print(f"{name:28}{seconds:7.2f} s{cpu:7.2f} s of CPU{megabytes:6.0f} MB")
    cells = json.loads(timed(root, env, "report", "--json")[3])["cells"]
    counted = [sum(cell[name] for cell in cells) for name in ("numerator", "denominator")]
    if counted != [history.caught, history.caught + history.missed]:
        sys.exit(f"It counted {counted}, of {history.caught} catches and {history.missed} misses.")
    return first[0], first[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--receipts", type=int, action="append")
    sizes, times = parser.parse_args().receipts or [100_000, 1_000_000], []
    for receipts in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            times.append(
                measure(Path(scratch, "project").resolve(), scratch_environment(Path(scratch)), receipts)
            )
    if sizes[1:]:
        wall, cpu = (last / first for first, last in zip(times[0], times[-1], strict=True))
        print(f"\n{sizes[-1] / sizes[0]:g}× the receipts took {wall:.1f}× the time and {cpu:.1f}× the CPU.")


if __name__ == "__main__":
    main()
