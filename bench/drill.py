"""Devices send receipts to a cluster, first in calm and then all at once, while its parts are killed."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import httpx2

from bench.assess import History
from bench.cluster import Cluster, NodeProcess, running, wait_for
from bench.fleet import Device, devices_of
from bench.generated import build, hardwon
from bench.timing import scratch_environment
from hardwon.server.scheduler import TICK_SECONDS
from hardwon.team.connection import Connection

LESSONS, AT_ONCE_IN_CALM = 400, 2
PROJECT = "/projects/shop"
_LOSES_AN_ANSWER = 10  # One device in so many does in calm, and another in the rush.


class Drill:
    def __init__(self, cluster: Cluster, history: History, devices: Sequence[Device]) -> None:
        self.cluster, self.history, self.devices = cluster, history, devices
        self.receipts = sum(len(device.events) for device in devices)

    def calm(self) -> None:
        """Each sends a fifth of the mean ledger. What lost its answer goes again in the rush, with more."""
        share = self.receipts // len(self.devices) // 5

        def send(device: Device) -> None:
            device.send(share, lose_answer=device.number % _LOSES_AN_ANSWER == 0)

        with ThreadPoolExecutor(AT_ONCE_IN_CALM) as pool:
            list(pool.map(send, self.devices))

    def rush(self) -> None:
        """All send the rest. An assessment begins, the database crashes, and later a node is killed."""
        stop, before = threading.Event(), self._sent()
        self.cluster.make_due("assess")
        with ThreadPoolExecutor(len(self.devices)) as pool:
            sending = [
                pool.submit(device.send_all, stop, lose_an_answer=device.number % _LOSES_AN_ANSWER == 1)
                for device in self.devices
            ]

            def reach(share: float) -> None:
                goal = before + share * (self.receipts - before)
                _while_sending(sending, f"{share:.0%} of the rush", lambda: self._sent() >= goal)

            try:
                reach(0.2)
                self.cluster.postgres.stop()
                _while_sending(sending, "a 503", lambda: self.fates()["turned away"])
                self.cluster.postgres.start()
                reach(0.5)
                self.cluster.nodes[0].kill()
                self.cluster.nodes[0].start()
                reach(1)
            finally:
                stop.set()
        self.cluster.wait_until_healthy()

    def assess(self) -> list[NodeProcess]:
        """Lets the hourly job fall due. Returns a node for each run that came of it."""
        self.cluster.wait_for_job("assess")
        before = self._assessments()
        self.cluster.make_due("assess")
        self.cluster.wait_for_job("assess")
        time.sleep(2 * TICK_SECONDS)  # For a second run to show.
        self.cluster.wait_for_job("assess")
        return list((self._assessments() - before).elements())

    def fates(self) -> Counter[str]:
        return Counter(request.fate for device in self.devices for request in device.requests)

    def problems(self, assessed_by: Sequence[NodeProcess]) -> list[str]:
        """Where the server's state is not what the devices' ledgers make it."""
        sql, nodes, history = self.cluster.sql, self.cluster.nodes, self.history
        sent = Counter(event["id"] for device in self.devices for event in device.events)
        stored = Counter(id for (id,) in sql("SELECT split_part(id, '~', 1) FROM receipts"))
        reports = [node.call("GET", "/api/report") for node in nodes]
        counted = [sum(it[name] for it in reports[0]["cells"]) for name in ("numerator", "denominator")]
        positions = sql("SELECT min(position), max(position) FROM receipts")
        found_and_right = {
            "Receipts lost": ((sent - stored).total(), 0),
            "Receipts stored twice, or never sent": ((stored - sent).total(), 0),
            "First and last position": (positions, [(1, self.receipts)]),
            "Tokens that sent": (sql("SELECT count(DISTINCT device) FROM receipts"), [(len(self.devices),)]),
            "Runs of the assessment": (len(assessed_by), 1),
            "Catches and known defects": (counted, [history.caught, history.caught + history.missed]),
            "Both nodes report the same": (reports[0] == reports[1], True),
            "Bugs in the logs": ([line for node in nodes for line in node.bugs()][:3], []),
        }
        return [f"{what}: {it}, not {right}" for what, (it, right) in found_and_right.items() if it != right]

    def _sent(self) -> int:
        return sum(device.sent for device in self.devices)

    def _assessments(self) -> Counter[NodeProcess]:
        return Counter(
            {it: int(it.metric("hardwon_job_runs_total", job="assess")) for it in self.cluster.nodes}
        )


@contextmanager
def prepared(folder: Path, devices: int, receipts: int) -> Iterator[Drill]:
    """The project's lessons are indexed from a made-up repository, and each device has reported in."""
    root, env = folder / "shop", scratch_environment(folder)
    build(root, env, LESSONS, as_files=True)
    history = History(root, hardwon(root, env, "list")["lessons"])
    fleet = devices_of(history, root, devices, receipts)
    with running(folder, env) as cluster, ExitStack() as stack:
        node = cluster.nodes[0]
        node.call("POST", "/api/team/projects", {"name": "shop"})
        node.call("PUT", f"/api/team{PROJECT}/repository", {"repository": str(root), "branch": "main"})
        cluster.make_due("index")
        cluster.wait_for_job("index")
        cluster.wait_for_job("assess")
        # Each connection would take 30 ms to load the certificates, and none speaks TLS.
        stack.enter_context(patch("httpx2.create_ssl_context", return_value=httpx2.create_ssl_context()))
        for device, token in zip(fleet, cluster.device_tokens(devices), strict=True):
            device.path = f"{PROJECT}/receipts"
            device.connections = [stack.enter_context(Connection(it.url, token)) for it in cluster.nodes]
            manifest = {"clone": "main", "installed": 1, "agents": [{"name": "codex", "channels": ["hook"]}]}
            device.connections[device.number % 2].call("PUT", f"{PROJECT}/manifest", manifest)
        yield Drill(cluster, history, fleet)


def _while_sending(sending: Sequence[Future[None]], what: str, condition: Callable[[], object]) -> None:
    def is_met() -> object:
        for each in filter(Future.done, sending):
            each.result()  # An answer that a device would not try again after ends the drill.
        return condition()

    wait_for(what, is_met)
