"""A ledger answers as a plain list of its events would, however they were bundled, packed or migrated."""

import json
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from hardwon.store.layout import find_layout
from hardwon.store.ledger import bundles, fold
from hardwon.store.ledger.database import ledger_path, ledger_warnings, open_device_ledger
from hardwon.store.spool import events, packing
from tests.release.freezing import SAMPLES, lay_out

KINDS = ("delivered", "exposed", "used", "manifest", "guard-ran", "stop")
ATTEMPTS = ("one", "two", "three", None)
LESSONS = ("a", 'a"', "é#b")


@pytest.fixture
def layout(repo):
    return find_layout(str(repo.root))


def an_event(chance, number):
    event = {"kind": chance.choice(KINDS), "id": f"e{number}", "at": f"{chance.randrange(30):02d}"}
    event |= {"attempt": chance.choice(ATTEMPTS), "tokens": chance.randrange(3)}
    if event["kind"] in KINDS[:3]:
        event |= {"lesson": chance.choice(LESSONS), "version": "v"}
    if event["kind"] == "guard-ran" and chance.random() < 0.3:
        event["fired"] = [{"lesson": chance.choice(LESSONS)}]
    return event


def is_about(event, lesson):
    return lesson in (None, event.lesson, *(hit["lesson"] for hit in event.data.get("fired", ())))


def check_queries(ledger, chance):
    everything = ledger.events()
    kinds = tuple(chance.sample(KINDS, chance.randint(1, 3)))
    attempt, lesson, most = chance.choice(ATTEMPTS), chance.choice((*LESSONS, None)), chance.randrange(9)
    of_kinds = [it for it in everything if it.kind in kinds]
    wanted = [it for it in of_kinds if attempt in (None, it.attempt) and is_about(it, lesson)]
    assert ledger.events(kinds, attempt=attempt, lesson=lesson) == wanted
    assert ledger.events(kinds, attempt=attempt, lesson=lesson, newest=most) == wanted[::-1][:most]
    assert ledger.count(kinds, attempt=attempt, lesson=lesson) == len(wanted)
    assert ledger.attempts_with(kinds, "a") == {it.attempt for it in of_kinds if is_about(it, "a")} - {None}
    assert ledger.tokens_injected() == sum(it.data["tokens"] for it in everything if it.kind == "manifest")
    delivered = [it for it in everything if (it.kind, it.lesson) == ("delivered", "a")]
    assert ledger.pages.use_counts(["a"])["a"][0] == len(delivered)

    first, last = sorted(chance.sample(everything, 2), key=lambda it: it.seq)
    later = sorted((it for it in of_kinds if it.seq > first.seq), key=lambda it: it.seq)
    assert ledger.after(first.seq, kinds, most) == later[:most]
    assert ledger.count_after(first.seq, kinds) == len(later)
    assert ledger.feed.id_at(first.seq) == first.id
    assert {it.id for it in ledger.feed.named([first.id, last.id, "none"])} == {first.id, last.id}
    between, span = [it for it in later if it.seq <= last.seq], (kinds, first.seq, last.seq)
    assert sorted(ledger.feed.attempts(*span)) == sorted({it.attempt for it in between} - {None})
    tallied = {(lesson, kind): receipts for lesson, _, kind, receipts, _ in ledger.feed.tallies(*span)}
    assert tallied == Counter((it.lesson, it.kind) for it in between if it.lesson)
    facts = {it.id for it in of_kinds if it.attempt == "one" and it.seq <= last.seq}
    assert {it.id for it in ledger.feed.facts_of("one", kinds, last.seq)} == facts


@pytest.mark.parametrize("seed", range(4))
def test_every_query_equals_a_filter_of_the_events(layout, monkeypatch, seed):
    monkeypatch.setattr(bundles, "_MOST_EVENTS", 7)
    monkeypatch.setattr(packing, "_SPOOLS_LEFT", 1)
    chance, written = random.Random(seed), []
    for _ in range(8):
        new = [an_event(chance, len(written) + number) for number in range(20)]
        written += new
        for event in new + chance.sample(written, 3):
            with events.Spool(layout, event["attempt"]) as file:
                file.append(**event)
            if chance.random() < 0.05:
                packing.pack(layout, durable=False)
        with open_device_ledger(layout) as ledger:
            stored = sorted((it.id, it.kind, it.attempt, it.lesson) for it in ledger.events())
            assert stored == sorted((it["id"], it["kind"], it["attempt"], it.get("lesson")) for it in written)
            for _ in range(10):
                check_queries(ledger, chance)


@pytest.mark.parametrize("with_spools", [True, False])
def test_the_released_ledger_keeps_each_event_and_its_number(repo, layout, with_spools):
    lay_out(min(SAMPLES.iterdir()), repo)
    if not with_spools:
        shutil.rmtree(events.spool_folder(layout))
    with closing(sqlite3.connect(ledger_path(layout))) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
        then = [(*row[:-1], json.loads(row[-1])) for row in db.execute("SELECT * FROM events ORDER BY seq")]
    with open_device_ledger(layout) as ledger:
        now = ledger.after(0, (), len(then))
        assert [
            (it.seq, it.id, it.at, it.kind, it.attempt, it.lesson, it.version, it.data) for it in now
        ] == then
        assert ledger.count(()) == len({it.id for it in ledger.events()}) == len(ledger.events())
        assert ledger.db.execute("SELECT count(*) FROM bundles").fetchone()[0]


def test_a_migrated_ledger_gives_its_space_back(layout):
    Path(layout.shared).mkdir(exist_ok=True)
    with closing(sqlite3.connect(ledger_path(layout))) as db, db:
        for statement in (*sum(fold.MIGRATIONS[:3], ()), "PRAGMA user_version = 3"):
            db.execute(statement)
        rows = [
            (f"{n:016x}", f"attempt-{n // 200}", json.dumps({"path": "src/a.py" * 9})) for n in range(10_000)
        ]
        db.executemany("INSERT INTO events VALUES (NULL, ?, '1', 'write', ?, NULL, NULL, ?)", rows)
    before = Path(ledger_path(layout)).stat().st_size
    with open_device_ledger(layout) as ledger:
        assert len(ledger.events(("write",))) == len(rows)
    assert Path(ledger_path(layout)).stat().st_size < before / 4


def test_a_damaged_bundle_is_found_and_made_again_from_packed_spools(layout, monkeypatch):
    monkeypatch.setattr(packing, "_SPOOLS_LEFT", 0)
    id = events.record(layout, "one", "stop")
    packing.pack(layout)
    with open_device_ledger(layout) as ledger:
        ledger.db.execute("UPDATE bodies SET body = x'0102'")
    assert len(ledger_warnings(layout, check=True)) == 1
    with open_device_ledger(layout) as ledger:
        assert [it.id for it in ledger.events(("stop",))] == [id]
