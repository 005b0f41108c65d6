"""Packing loses no event and no text, whoever writes meanwhile and wherever it is killed."""

import os
import shutil
import threading
import time
from pathlib import Path

import pytest

from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import ledger_path, open_ledger
from hardwon.store.spool import events, packing
from hardwon.system.locks import Locked
from tests.faults import killing
from tests.support import Agent


@pytest.fixture
def layout(repo, monkeypatch):
    monkeypatch.setattr(packing, "_SPOOLS_LEFT", 0)
    monkeypatch.setattr(packing, "_TEXTS_LEFT", 0)
    return find_layout(str(repo.root))


def unpacked_spools(layout):
    return list(Path(events.spool_folder(layout)).glob("*.jsonl"))


def in_ledger(layout):
    with open_ledger(layout) as ledger:
        return sorted(event.id for event in ledger.events(("stop",)))


def in_spool(layout, attempt):
    return [event["id"] for event in events.Spool(layout, attempt).events("stop")]


def test_a_resumed_attempt_is_not_told_again_and_its_text_is_still_there(repo, layout):
    repo.admit("Never refund twice.", "--path", "pay")
    repo.write("pay/refund.py", "")
    agent = Agent(repo, "resumed")
    told = agent.read("pay/refund.py")
    packing.pack(layout)
    assert not unpacked_spools(layout) and not os.listdir(events.texts_folder(layout))
    assert events.has_spool(layout, "resumed")
    assert not agent.read("pay/refund.py")
    [manifest] = events.Spool(layout, "resumed").events("manifest")
    assert events.stored_text(layout, manifest["digest"]) == told
    assert repo.json("status")["receipts"]["delivered"] == 1


def test_hooks_alone_get_spools_packed(repo, layout):
    repo.admit("Never refund twice.")
    ids = [events.record(layout, f"never-ended-{number}", "stop") for number in range(70)]
    Path(ledger_path(layout)).unlink(missing_ok=True)
    Agent(repo).start()
    give_up = time.monotonic() + 60
    while len(unpacked_spools(layout)) > 20 and time.monotonic() < give_up:
        time.sleep(0.05)
    with Locked(os.path.join(layout.shared, "packing.lock")):
        assert len(unpacked_spools(layout)) <= 20
    assert in_ledger(layout) == sorted(ids)


def test_a_spool_in_use_stays_and_a_writer_without_the_lock_follows_the_move(layout):
    with events.Spool(layout, "one") as holder:
        ids = [holder.append("stop")]
        packing.pack(layout)
        assert unpacked_spools(layout)
        late = events.Spool(layout, "one", timeout=0).__enter__()
    packing.pack(layout)
    ids.append(late.append("stop"))
    late.__exit__()
    assert in_spool(layout, "one") == ids and in_ledger(layout) == sorted(ids)


def test_writers_a_packer_and_a_reader_at_once(layout):
    ids = [events.record(layout, "one", "stop")]

    def write(timeout):
        for _ in range(150):
            with events.Spool(layout, "one", timeout) as file:
                ids.append(file.append("stop"))
            time.sleep(0.001)

    writers = [threading.Thread(target=write, args=(timeout,)) for timeout in (0, 0, 3)]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        packing.pack(layout, durable=False)
        written = set(ids)
        assert written <= set(in_spool(layout, "one")) and written <= set(in_ledger(layout))
    assert sorted(in_spool(layout, "one")) == in_ledger(layout) == sorted(ids)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It kills a forked process.")
def test_a_kill_at_any_step_loses_and_doubles_nothing(layout):
    def prepare():
        shutil.rmtree(layout.shared, ignore_errors=True)
        ids = [events.record(layout, "one", "stop")]
        packing.pack(layout, durable=False)
        events.store_text(layout, "name", "A\n\ntext\n")
        return [*ids, events.record(layout, "one", "stop")]

    prepare()
    for step in range(killing.run(lambda: packing.pack(layout))):
        ids = prepare()
        killing.run(lambda: packing.pack(layout), step)
        for _ in range(2):
            ids.append(events.record(layout, "one", "stop"))
            assert in_spool(layout, "one") == ids and in_ledger(layout) == sorted(ids)
            assert events.stored_text(layout, "name") == "A\n\ntext\n"
            packing.pack(layout, durable=False)
        assert not list(Path(layout.shared).glob("*packed*/**/*.tmp"))


def test_a_damaged_pack_is_kept_and_stops_nothing(layout):
    events.record(layout, "one", "stop")
    events.store_text(layout, "name", "Text")
    packing.pack(layout)
    for file in [*Path(layout.shared).rglob("*.gz"), *Path(layout.shared).rglob("*.pack")]:
        file.write_bytes(file.read_bytes()[:-9])
    id = events.record(layout, "one", "stop")
    packing.pack(layout)
    assert in_spool(layout, "one") == in_ledger(layout) == [id]
    assert events.stored_text(layout, "name") is None
    assert list(Path(layout.shared).rglob("*.damaged-*"))
