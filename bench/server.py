"""Two nodes on one PostgreSQL, under load and faults: python -m bench.server [--receipts N] [--devices N]

Each simulated device has its own token and a made-up ledger with known outcomes. First the devices send a
fifth of the receipts, two at a time, and then all send the rest at once. Meanwhile an assessment starts, the
database crashes, a node is killed, and some answers are lost after the commit.

The run fails unless the rows are exactly those that were sent, their positions have no gap, the next
assessment runs on one node only, both nodes report the generated counts, and no answer was a 500.
"""

from __future__ import annotations

import argparse
import math
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bench.cluster import NodeProcess
from bench.drill import AT_ONCE_IN_CALM, PROJECT, Drill, prepared
from bench.fleet import Request
from bench.timing import print_table

Row = tuple[str, str]
_PAGES = ("/", "/lessons", "/evidence", "/delivery", "/delivery/attempts", "/rollout", "/api/report")
_ROUNDS = 5


def intake(drill: Drill) -> Iterator[Row]:
    def requests() -> list[Request]:
        return [request for device in drill.devices for request in device.requests]

    calm, in_calm = _seconds(drill.calm), requests()
    early = sum(request.receipts for request in in_calm)
    size = f"{early // len(in_calm):,} receipts"
    yield f"Calm: {AT_ONCE_IN_CALM} devices at a time, {size} each", f"{early / calm:,.0f} receipts/s"
    yield "A request in calm", _latency(in_calm)
    with _watching(drill.cluster.nodes[1]) as checks:
        rush, fates = _seconds(drill.rush), drill.fates()
    yield "Overall, with the rush and its faults", f"{drill.receipts / (calm + rush):,.0f} receipts/s"
    yield "A request overall", _latency(requests())
    yield "`/healthz` in the rush", f"median {_time(statistics.median(checks))}, slowest {_time(max(checks))}"
    retried = ", ".join(f"{fates[it]} {it}" for it in ("turned away", "cut off", "answer lost"))
    yield "Requests", f"{fates['answered']} answered; sent again: {retried}"
    yield "Peak memory of the node that was not killed", f"{drill.cluster.nodes[1].peak_megabytes():,.0f} MB"


def assessment(drill: Drill) -> Iterator[Row]:
    """The first node assesses."""
    sql, node = drill.cluster.sql, drill.cluster.nodes[0]
    sql("DELETE FROM assessments")
    first, again = (_seconds(partial(node.call, "POST", "/api/assessment")) for _ in range(2))
    yield f"Assessing all {drill.history.attempts:,} attempts", f"{first:.1f} s"
    yield "Assessing with nothing new", f"{again:.1f} s"
    [(packed,)] = sql("SELECT sum(length(store)) FROM assessments")
    yield "The stored assessment", f"{packed / 1024**2:.1f} MB"
    [(rows, indexes)] = sql("SELECT pg_table_size('receipts'), pg_indexes_size('receipts')")
    size = f"{(rows + indexes) / drill.receipts:.0f} bytes, {indexes / drill.receipts:.0f} of them indexes"
    yield "A receipt in the database", size


def reading(node: NodeProcess) -> Iterator[Row]:
    poll = partial(node.call, "POST", f"/api/team{PROJECT}/package")
    on_device = list(poll({})["items"])
    polls = [_seconds(partial(poll, {"have": on_device})) for _ in range(10 * _ROUNDS)]
    yield f"A package poll, {len(on_device)} lessons, nothing new", _time(statistics.median(polls))
    for page in _PAGES:
        first, *later = (
            _seconds(lambda page=page: node.owner.get(page).raise_for_status()) for _ in range(_ROUNDS + 1)
        )
        yield f"`{page}` on the other node", f"{_time(first)} first, then {_time(statistics.median(later))}"


@contextmanager
def _watching(node: NodeProcess) -> Iterator[list[float]]:
    """The seconds of a balancer's health checks."""
    checks: list[float] = []
    stop = threading.Event()

    def watch() -> None:
        while not (checks and stop.wait(0.5)):
            checks.append(_seconds(node.is_healthy))

    with ThreadPoolExecutor(1) as pool:
        watcher = pool.submit(watch)
        try:
            yield checks
        finally:
            stop.set()
        watcher.result()


def _latency(requests: Sequence[Request]) -> str:
    """Of the batches that the server took."""
    seconds = sorted(it.seconds for it in requests if it.receipts and it.fate in ("answered", "answer lost"))
    return ", ".join(f"p{it} {_time(seconds[math.ceil(len(seconds) * it / 100) - 1])}" for it in (50, 99))


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--receipts", type=int, default=1_000_000)
    parser.add_argument("--devices", type=int, default=200)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        prepared(Path(scratch).resolve(), options.devices, options.receipts) as drill,
    ):
        rows = list(intake(drill))
        problems = drill.problems(drill.assess())
        rows += [*assessment(drill), *reading(drill.cluster.nodes[1])]
    print_table((f"{drill.receipts:,} receipts from {options.devices} devices", "Measured"), rows)
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
