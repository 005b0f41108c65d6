"""What a long history takes under .git: python -m bench.space [--attempts N]

One session goes through the real hook. The other attempts are copies of it in which ids, times, folders, line
hashes, the lessons told and so the manifests all differ, since mere repeats would compress to nothing.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bench.generated import build, hardwon
from bench.session import EDITS_ONLY, MIXED, Turn, added_by_session
from bench.timing import print_table, scratch_environment
from hardwon.core.text import digest
from hardwon.evidence.counting.attempt_record import stamp

_TARGET_MB = 80
_PACKED_EVERY = 50  # Attempts. Hooks start it about as often.
_PARTS = {
    "Spools": ("spool",),
    "Texts": ("texts", "packed-texts"),
    "Ledger": ("ledger.db",),
    "Assessment": ("assessment.db",),
    "All of `.git/hardwon`": (".",),
}


class Copies:
    def __init__(self, stores: Path, lessons: list[dict[str, Any]]) -> None:
        self._stores, self._lessons = stores, lessons
        [recorded] = (stores / "spool").glob("*-*.jsonl")
        self._session = recorded.read_text()
        self._random = random.Random(0)
        self._now = datetime.now(UTC)
        self._exposures: dict[str, list[dict[str, Any]]] = {}
        self.delivered = 0

    def add_attempt(self) -> None:
        attempt = str(uuid.UUID(int=self._random.getrandbits(128)))
        self._exposures[attempt] = []
        self._append(attempt, self._events(attempt))
        self._now += timedelta(minutes=15)

    def add_exposures(self) -> None:
        """As the first report does, where it finds every transcript."""
        for attempt, events in self._exposures.items():
            self._append(attempt, events)

    def _events(self, attempt: str) -> list[dict[str, Any]]:
        first = self._random.randrange(90)
        session = re.sub(r"part(\d+)/orders", lambda it: f"part{first + int(it[1])}/orders", self._session)
        events = [json.loads(line) for line in session.splitlines() if line]
        for event in events:
            self._now += timedelta(seconds=self._random.uniform(0, 10))
            event.update(id=self._hex(16), at=stamp(self._now), attempt=attempt)
            event.update({name: self._hex(len(event[name])) for name in ("head", "state") if name in event})
            if "lines" in event:
                event["lines"] = self._hex(8 * self._random.randint(1, 20))
        manifests = [event for event in events if event["kind"] == "manifest"]
        deliveries = [event for event in events if event["kind"] == "delivered"]
        for manifest, delivery in zip(manifests, deliveries, strict=True):
            self._tell_others(manifest, delivery)
        return events

    def _tell_others(self, manifest: dict[str, Any], delivery: dict[str, Any]) -> None:
        """Most lessons that are told together lie together, so these are drawn from a run of them."""
        count = len(delivery["lessons"])
        first = self._random.randrange(len(self._lessons) - 2 * count)
        told = self._random.sample(self._lessons[first : first + 2 * count], count)
        name = self._keep("\n".join(f"[{it['id']}]\n{it['text']}\n" for it in told))
        manifest["digest"] = delivery["manifest"] = name
        named = [{"lesson": lesson["id"], "version": lesson["version"]} for lesson in told]
        for entry, name, lesson in zip(delivery["lessons"], named, told, strict=True):
            entry.update(name, twin=digest(lesson["text"]), tokens=len(lesson["text"]) // 4)
        exposure = delivery | {"kind": "exposed", "id": self._hex(24), "lessons": named}
        self._exposures[delivery["attempt"]].append(exposure)
        self.delivered += count

    def _keep(self, text: str) -> str:
        (self._stores / "texts" / digest(text)).write_text(text)
        return digest(text)

    def _append(self, attempt: str, events: list[dict[str, Any]]) -> None:
        with open(self._stores / f"spool/{attempt}.jsonl", "a") as file:
            file.writelines(f"\n{json.dumps(event, separators=(',', ':'))}\n" for event in events)

    def _hex(self, length: int) -> str:
        return self._random.randbytes(length // 2).hex()


def megabytes(stores: Path, names: tuple[str, ...]) -> float:
    """As disk blocks, folders included."""
    tops = [stores / name for name in names if (stores / name).exists()]
    return sum(path.stat().st_blocks * 512 for top in tops for path in (top, *top.rglob("*"))) / 10**6


def weighed(state: str, stores: Path) -> list[str]:
    sizes = [megabytes(stores, names) for names in _PARTS.values()]
    target = f"{_TARGET_MB} MB, missed" if sizes[-1] >= _TARGET_MB else f"{_TARGET_MB} MB"
    return [state, *(f"{size:.1f} MB" for size in sizes), target]


def measure(name: str, each_turn: Turn, attempts: int) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        root, env = Path(scratch, "project").resolve(), scratch_environment(Path(scratch))
        stores = root / ".git/hardwon"
        build(root, env, 1000)
        added_by_session(root, env, each_turn)
        told_once = hardwon(root, env, "status")["receipts"]["delivered"]
        (stores / "ledger.db").unlink()
        copies = Copies(stores, hardwon(root, env, "list")["lessons"])
        for number in range(1, attempts):
            copies.add_attempt()
            if number % _PACKED_EVERY == 0:
                subprocess.run(
                    [sys.executable, "-m", "hardwon.store.spool.packing"], cwd=root, env=env, check=True
                )
        rows = [weighed(f"{name}, only hooks have run", stores)]
        copies.add_exposures()
        hardwon(root, env, "report")
        rows.append(weighed(f"{name}, after a report", stores))
        counted = hardwon(root, env, "status")["receipts"]
    if (counted["delivered"], counted["exposed"]) != (told_once + copies.delivered, copies.delivered):
        sys.exit(f"It counted {counted}, of {told_once + copies.delivered} deliveries.")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=2000)
    attempts = parser.parse_args().attempts
    rows = measure("Mixed", MIXED, attempts) + measure("Edits", EDITS_ONLY, attempts)
    print_table((f"{attempts:,} attempts", *_PARTS, "Target"), rows)


if __name__ == "__main__":
    main()
