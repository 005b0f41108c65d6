"""SIGKILL inside the work, 200 times in all: each store opens, and holds the old state or the new."""

import itertools
import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from hardwon.server.database import Database
from hardwon.server.node import open_database
from hardwon.server.settings import Settings
from hardwon.store.index.reader import open_index
from hardwon.store.layout import find_layout
from hardwon.store.ledger import fold
from hardwon.store.ledger.database import ledger_path, open_ledger
from hardwon.store.spool import events
from tests.faults import killing
from tests.faults.killing import old_or_new
from tests.faults.stores import furnish, write_import
from tests.server.test_device import admit, get_package
from tests.team_support import Team, running

pytestmark = pytest.mark.fault


def restorer(repo):
    """Returns a function that puts the repository back as it is now."""
    backup = shutil.copytree(repo.root, repo.root.with_name("kept"))

    def restore():
        for each in repo.root.iterdir():
            shutil.rmtree(each) if each.is_dir() else each.unlink()
        shutil.copytree(backup, repo.root, dirs_exist_ok=True)
        repo.run("sync")

    return restore


def lessons(repo):
    assert ".tmp" not in repo.git("status", "--porcelain", "-uall")
    listed = repo.run("list", "--json")
    assert listed.stderr == ""
    assert not (repo.root / ".git/hardwon/journal.json").exists()
    return sorted((it["text"], it["status"], it["labels"]) for it in repo.json("list")["lessons"])


def test_sync(repo):
    furnish(repo)
    restore, layout = restorer(repo), find_layout(str(repo.root))

    def prepare():
        restore()
        repo.write("pay/AGENTS.md", "".join(f"## Part {n}\nText {n}.\n" for n in range(5)))

    def look():
        left = sorted(item.id for item in open_index(layout.index).all_items())
        assert len(lessons(repo)) == 7  # The next command catches up.
        return left

    old_or_new(35, prepare, lambda: repo.run("sync"), look)


def test_review(repo):
    revised = furnish(repo)
    repo.run("update", revised, "Evaluate at will.")
    ids = [revised, *(repo.json("add", f"Rule {n} holds.")["id"] for n in range(4))]

    def work():  # It writes five reviews, and puts one lesson's file back.
        repo.run("review", "reject", *ids, "--reason", "No.")

    def look():
        return lessons(repo), len(repo.snapshot()), (repo.root / f".hardwon/lessons/{revised}.md").read_text()

    old_or_new(40, restorer(repo), work, look)


def test_import(repo, tmp_path):
    furnish(repo)
    file = write_import(tmp_path / "lessons.jsonl", 8)
    old_or_new(40, restorer(repo), lambda: repo.run("import", file), lambda: lessons(repo))


def test_the_ledgers_migration(repo):
    layout = find_layout(str(repo.root))
    for number in range(40):
        events.record(layout, f"attempt-{number % 4}", "manifest", tokens=1)
    with closing(sqlite3.connect(ledger_path(layout))) as db, db:
        for statement in (*fold.MIGRATIONS[0], "PRAGMA user_version = 1"):
            db.execute(statement)
        db.execute(
            """INSERT INTO events VALUES (1, 'a', '1', 'manifest', NULL, NULL, NULL, '{"tokens":7}')"""
        )

    def work():
        with open_ledger(layout) as ledger:
            assert (ledger.count(("manifest",)), ledger.tokens_injected()) == (41, 47)

    def look():
        with closing(sqlite3.connect(ledger_path(layout))) as db:
            asked = ("PRAGMA user_version", "SELECT name FROM sqlite_master", "SELECT count(*) FROM events")
            left = [db.execute(sql).fetchall() for sql in asked]
        work()
        return left

    old_or_new(25, restorer(repo), work, look)


def test_the_servers_migration(request, database_url, tmp_path):
    urls, numbers = [], itertools.count()

    def prepare():
        on_sqlite = database_url.startswith("sqlite")
        fresh = f"sqlite:///{tmp_path / str(next(numbers))}.db"
        urls.append(fresh if on_sqlite else request.getfixturevalue("postgres").new_database())

    def work():
        open_database(Settings(urls[-1])).close()

    def look():
        with closing(Database(urls[-1])) as database:
            left = sorted(sa.inspect(database.engine).get_table_names())
        work()
        return left

    old_or_new(15, prepare, work, look)


def test_package_install(repo, tmp_path):
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        team = Team(node, url)
        admit(team, "Write dates in UTC.")
        team.join(repo, share=False)
        for number in range(3):
            admit(team, f"Rule {number} holds.")

        def look():
            left = lessons(repo), repo.json("team", "status")["installed"]["version"]
            get_package(repo)
            assert len(lessons(repo)) == 4
            return left

        old_or_new(30, restorer(repo), lambda: get_package(repo), look)


def test_a_change_that_was_cut_short_spares_a_file_that_was_edited_since(repo):
    furnish(repo)
    ids = [repo.admit(f"Rule {n} holds.") for n in range(2)]
    for id in ids:
        repo.run("update", id, f"Revision of {id}.")
    restore, journal = restorer(repo), repo.root / ".git/hardwon/journal.json"
    for step in itertools.count(step=4):
        restore()
        killing.run(lambda: repo.run("review", "reject", *ids, "--reason", "No."), step)
        if journal.exists():
            break
    file = repo.root / f".hardwon/lessons/{ids[1]}.md"
    file.write_text(mine := file.read_text() + "And mine.\n")
    moved = type(repo)(repo.root.rename(repo.root.with_name("moved")), repo.env)
    assert [len(moved.json("show", id)["reviews"]) for id in ids] == [2, 2]
    assert "Rule 0 holds." in (moved.root / f".hardwon/lessons/{ids[0]}.md").read_text()
    assert (moved.root / f".hardwon/lessons/{ids[1]}.md").read_text() == mine
