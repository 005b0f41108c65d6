"""Sends a clone's receipts to its project. The server takes each once, so anything may be sent again."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hardwon.core.errors import StoreError
from hardwon.core.text import digest
from hardwon.evidence.arrival import catch_up
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import DeviceLedger, Recorded, open_device_ledger
from hardwon.sync.run import open_workspace
from hardwon.system import files
from hardwon.system.locks import Locked
from hardwon.team.binding import Binding, team_folder
from hardwon.team.connection import UnreachableError
from hardwon.team.receipts.shapes import KINDS, MOST_EVENTS
from hardwon.team.receipts.upload_filter import Outgoing

_BATCH_BYTES = 3 * 1024**2  # A server takes 8 MB, and the last event of a batch goes over.
_LARGEST_EVENT_BYTES = 1024**2
_TEXT_NAMED_BY = {"guard-ran": "guards", "manifest": "digest"}


@dataclass(slots=True)
class _Batch:
    last: Recorded  # The last that was looked at.
    events: list[dict[str, Any]] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    withheld: int = 0
    size: int = 0

    def add(self, recorded: Recorded, outgoing: Outgoing) -> None:
        self.last, event = recorded, outgoing.event(recorded)
        if event is None or (size := len(json.dumps(event))) > _LARGEST_EVENT_BYTES:
            self.withheld += 1
            return
        self.events.append(event)
        self.size += size
        name = event.get(_TEXT_NAMED_BY.get(recorded.kind, ""), "")
        if name in outgoing.texts and name not in self.texts:
            self.texts[name] = outgoing.texts[name]
            self.size += len(json.dumps(self.texts[name]))


def send_receipts(layout: Layout, binding: Binding, *, dry_run: bool = False) -> dict[str, Any]:
    """Counts what was `sent`, and of those what the server had `repeated` or `refused`. `withheld` stayed here.

    A dry run adds the `events` and `texts` that would leave. It works while sharing is off, too.
    """
    counts = dict.fromkeys(("sent", "repeated", "refused", "withheld"), 0)
    shown: dict[str, Any] = {"events": [], "texts": {}} if dry_run else {}
    if not (binding.sharing or dry_run):
        return counts
    workspace = open_workspace(layout.root)
    catch_up(workspace)
    with open_device_ledger(layout) as ledger, binding.connect() as server:

        def post(events: list[dict[str, Any]], **more: Any) -> dict[str, Any]:
            body = {"clone": clone_key(layout), "events": events, **more}
            return server.call("POST", f"{binding.path}/receipts", body)

        after = _sent_upto(layout, binding, ledger)
        if after and binding.sharing:  # A server that was restored from a backup has less than it was sent.
            with suppress(*[UnreachableError] * dry_run):
                after = min(after, _seq_at(post([])["mark"], ledger))
        for batch in _batches(ledger, Outgoing(workspace, ledger), after):
            counts["sent"] += len(batch.events)
            counts["withheld"] += batch.withheld
            if dry_run:
                shown["events"] += batch.events
                shown["texts"] |= batch.texts
                continue
            mark = _mark(batch.last.seq, batch.last.id)
            answer = post(batch.events, texts=batch.texts, mark=mark)
            counts["repeated"] += answer["repeated"]
            counts["refused"] += answer["refused"]
            files.write_state(_memo(layout), {"to": [binding.server, binding.project], "mark": mark})
    return counts | shown


def count_unsent(layout: Layout, binding: Binding) -> int:
    """The events that the next send will look at. Some may then be withheld."""
    with open_device_ledger(layout) as ledger:
        return ledger.count_after(_sent_upto(layout, binding, ledger), KINDS)


def _batches(ledger: DeviceLedger, outgoing: Outgoing, after: int) -> Iterator[_Batch]:
    while page := ledger.after(after, KINDS, MOST_EVENTS):
        batch = _Batch(page[0])
        for recorded in page:
            batch.add(recorded, outgoing)
            if batch.size > _BATCH_BYTES:
                break
        yield batch
        after = batch.last.seq


def _sent_upto(layout: Layout, binding: Binding, ledger: DeviceLedger) -> int:
    memo = files.read_state(_memo(layout))
    return _seq_at(memo.get("mark"), ledger) if memo.get("to") == [binding.server, binding.project] else 0


def _mark(seq: int, id: str | None) -> str:
    return f"{seq}:{digest(id or '', 16)}"  # The event may be one that was withheld.


def _seq_at(mark: object, ledger: DeviceLedger) -> int:
    """0 for a ledger that was folded anew, so that all is sent again."""
    seq = int(found[0]) if (found := re.match(r"[0-9]{1,15}", str(mark))) else 0
    return seq if _mark(seq, ledger.feed.id_at(seq)) == mark else 0


def _memo(layout: Layout) -> str:
    return os.path.join(team_folder(layout), "receipts-sent.json")


def clone_key(layout: Layout) -> str:
    """Proves that receipts are from this ledger. It lies beside it, to outlast any login and any binding."""
    path = os.path.join(layout.shared, "clone-key.json")
    try:
        with Locked(f"{path}.lock"):
            if not (key := files.read_state(path).get("key")):
                files.write_atomically(path, json.dumps({"key": (key := files.random_id(32))}).encode())
    except OSError as error:
        raise StoreError(f"{path} cannot be written: {error.strerror}.", "Check its permissions.") from None
    return str(key)
