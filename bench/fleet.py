"""Simulated devices, whose ledgers have known outcomes."""

from __future__ import annotations

import random
import shutil
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from bench.assess import History
from hardwon.store.ledger.fold import spooled_events
from hardwon.team.connection import Connection, UnreachableError
from hardwon.team.contact import next_retry
from hardwon.team.receipts.shapes import MOST_EVENTS, shaped

_HASTE = 600  # Ten minutes of a device's wait after a failure take a second here.


class Request(NamedTuple):
    receipts: int
    seconds: float
    fate: str  # `answered`, `answer lost`, `turned away` or `cut off`.


@dataclass
class Device:
    """As `send_receipts`: it moves on only after an answer, and otherwise cuts the batch anew later."""

    number: int
    events: list[dict[str, Any]]
    texts: dict[str, str]
    path: str = ""
    connections: Sequence[Connection] = ()  # One to each node.
    sent: int = 0
    requests: list[Request] = field(default_factory=list)

    def send(self, upto: int, *, lose_answer: bool = False) -> bool:
        """One batch, to the other node than the last one. Whether it was answered."""
        events = self.events[self.sent : min(upto, self.sent + MOST_EVENTS)]
        body: dict[str, Any] = {"clone": f"{self.number:032}", "events": events}
        if events:
            body |= {"texts": self.texts, "mark": f"{self.sent + len(events)}:{0:016}"}
        server = self.connections[(self.number + len(self.requests)) % len(self.connections)]
        start, fate = time.perf_counter(), "answer lost" if lose_answer else "answered"
        try:
            server.call("POST", self.path, body)
        except UnreachableError as error:
            fate = "turned away" if "cannot take this now" in error.problem else "cut off"
        self.requests.append(Request(len(events), time.perf_counter() - start, fate))
        if fate == "answered":
            self.sent += len(events)
        return fate == "answered"

    def send_all(self, stop: threading.Event, *, lose_an_answer: bool) -> None:
        wait = None
        while self.sent < len(self.events) and not stop.is_set():
            answered = not self.sent or self.send(self.sent)  # An empty batch asks how far the server is.
            while answered and self.sent < len(self.events):
                answered = self.send(len(self.events), lose_answer=lose_an_answer)
                lose_an_answer &= self.requests[-1].fate != "answer lost"
            if not answered:
                stop.wait((wait := next_retry(wait)) / _HASTE)


def devices_of(history: History, root: Path, count: int, receipts: int) -> list[Device]:
    """They work in the same hours, and the busiest has about four times the receipts of the idlest."""
    chance, start = random.Random(0), history.now
    texts = {history.set: (root / ".git/hardwon/texts" / history.set).read_text()}
    weights = [chance.uniform(1, 4) for _ in range(count)]
    history.spools = root.with_name("spool")
    devices, total = [], 0
    for number in range(count):
        history.now, events = start, []
        while not events or total + len(events) < receipts * sum(weights[: number + 1]) / sum(weights):
            events += _next_attempt(history)
        total += len(events)
        devices.append(Device(number, events, texts))
    return devices


def _next_attempt(history: History) -> list[dict[str, Any]]:
    history.spools.mkdir()
    history.add_attempt()
    events = spooled_events(str(history.spools))
    shutil.rmtree(history.spools)
    return [shaped({name: it for name, it in event.items() if it is not None}) for event in events]
