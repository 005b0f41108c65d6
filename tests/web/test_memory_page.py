import sqlite3
import threading
from contextlib import closing

from hardwon.core.actor import Actor
from hardwon.evidence.report import report
from hardwon.store.layout import find_layout
from hardwon.web.serve import LocalServer
from tests.web.front_pages import come_back, links
from tests.web.shown_forms import words


def test_an_empty_repository_says_what_to_do_and_shows_no_zero_for_what_is_unknown(site):
    said = words(site.get("/"))
    assert "hardwon learn COMMIT" in said
    assert "Caught – Not assessed" in said

    said = words(site.post("/evidence/assess", data={"back": "/"}))
    assert "Assessed just now" in said
    assert "Delivered 0" in said and "Caught – No guard is in force" in said


def test_a_case_that_came_back_is_on_top_and_then_the_overdue(repo, site):
    repo.run("case", "open", "Critical", "--severity", "critical")
    repo.run("case", "open", "Late", "--severity", "low", "--due", "2001-01-01")
    case, _, sighting = come_back(repo, "--severity", "low", title="Back")
    assert [title for title, _ in links(site.get("/"), "/case?")] == ["Late", "Critical", "Back"]

    repo.run("case", "compare", case, sighting)

    assert [title for title, _ in links(site.get("/"), "/case?")] == ["Back", "Late", "Critical"]
    assert links(site.get("/?show=resolved"), "/case?") == []


def test_learned_this_week_leaves_out_what_is_older_or_rejected(repo, site):
    repo.admit("New.")
    repo.run("review", "reject", repo.json("add", "Wrong.")["id"], "--reason", "No.")
    repo.write(".hardwon/lessons/0123456789ab.md", "---\ncreated: '2001-01-01T00:00:00.000Z'\n---\nOld.\n")
    assert len(repo.ids("list")) == 2
    assert [title for title, _ in links(site.get("/"), "/lesson?")] == ["New."]


def test_a_damaged_ledger_is_said_and_the_cases_are_still_shown(repo, site):
    case, _, _ = come_back(repo)
    site.post("/evidence/assess")
    (repo.root / ".git/hardwon/ledger.db").write_bytes(b"not a database" * 100)

    for address in ("/", f"/case?id={case}", "/evidence", "/inbox"):
        assert "The ledger was damaged" in words(site.get(address)), address
    repo.make_ledger_unreadable()
    for address in ("/", f"/case?id={case}", "/evidence", "/inbox"):
        assert "Upgrade hardwon" in words(site.get(address)), address
    said = words(site.get("/"))
    assert "A request hung the worker" in said and "Caught – It could not be read" in said


def test_while_a_long_pass_holds_the_store_the_last_counts_are_shown(repo, site):
    site.post("/evidence/assess")
    with closing(sqlite3.connect(repo.root / ".git/hardwon/assessment.db")) as db:
        db.execute("BEGIN EXCLUSIVE")
        repo.run("case", "open", "Meanwhile")
        said = words(site.get("/"))
    assert "Meanwhile" in said and "Assessed just now" in said


def test_the_server_assesses_while_it_runs_and_then_stops(repo, site, monkeypatch):
    assessed = threading.Event()
    monkeypatch.setattr(
        "hardwon.web.serve.cached_report", lambda it: report(it).assessed_at and assessed.set()
    )
    server = LocalServer(find_layout(str(repo.root)), Actor("Test"), 0, lambda _: None)
    running = threading.Thread(target=server.run)
    running.start()
    try:
        assert assessed.wait(60)
    finally:
        server.stop()
        running.join()
    assert server.stopped.is_set()
    assert "Assessed just now" in words(site.get("/"))
