"""Spools go into the ledger whole and once, by whichever way they are folded."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hardwon.core.errors import HardwonError, NotFoundError
from hardwon.store.layout import find_layout
from hardwon.store.ledger import fold
from hardwon.store.ledger.database import ledger_path, open_ledger
from hardwon.store.spool import events


@pytest.fixture
def layout(repo):
    return find_layout(str(repo.root))


@pytest.mark.parametrize("odd", ["plain", ",0,", [1, 0, 2], "é\ud800\n"])
def test_events_and_their_counts_survive_torn_lines_and_repeats(layout, monkeypatch, odd):
    monkeypatch.setattr(fold, "_READ_BYTES", 5000)
    for number in [*range(70), 3]:
        events.record(layout, "one", "manifest", id=f"m{number}", tokens=2, odd=odd)
    file = Path(events.spool_folder(layout), "one.jsonl")
    with file.open("a") as out:
        out.write('\n{"kind":"torn","id":["\n{"kind":"manifest","id":"late","at":"9",')
    with open_ledger(layout) as ledger:
        assert [event.data for event in ledger.events()] == [{"tokens": 2, "odd": odd}] * 70
    with file.open("a") as out:
        out.write('"tokens":5}\n')
    events.record(layout, "two", "delivered", lessons=[{"lesson": "a"}, {"lesson": "b"}])
    with open_ledger(layout) as ledger:
        assert [ledger.count(kinds) for kinds in ((), ("manifest",), ("used",))] == [73, 71, 0]
        assert (ledger.tokens_injected(), ledger.count((), lesson="b")) == (145, 1)


def test_a_ledger_of_the_first_format_keeps_its_events_and_gains_its_counts(layout):
    Path(layout.shared).mkdir(exist_ok=True)
    with closing(sqlite3.connect(ledger_path(layout))) as db, db:
        for statement in (*fold.MIGRATIONS[0], "PRAGMA user_version = 1"):
            db.execute(statement)
        for kind, data in (("manifest", {"tokens": 7}), ("guard-ran", {"fired": [{"lesson": "a"}]})):
            text = json.dumps(data, separators=(",", ":"))
            db.execute(
                "INSERT INTO events VALUES (NULL, ?, '1', ?, 'one', NULL, NULL, ?)", (kind, kind, text)
            )
    with open_ledger(layout) as ledger:
        assert (ledger.count(()), ledger.tokens_injected()) == (2, 7)
        assert [it.id for it in ledger.runs_that_fired() + ledger.events(lesson="a")] == ["guard-ran"] * 2


def test_an_attempt_is_found_by_its_id_or_by_a_start_that_no_other_has(layout):
    for name in ("ab", "abc", "b%d"):
        events.record(layout, name, "attempt", agent="codex")
    with open_ledger(layout) as ledger:
        assert [ledger.attempt(start)["id"] for start in ("ab", "abc", "b")] == ["ab", "abc", "b%d"]
        with pytest.raises(HardwonError, match="starts 2"):
            ledger.attempt("a")
        for start in ("", "%", "\ud800"):
            with pytest.raises(NotFoundError):
                ledger.attempt(start)
