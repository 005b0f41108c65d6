"""What users stored with a release opens, whole, in every later one. A sample is never edited."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hardwon.server.settings import Settings
from hardwon.store.layout import user_folder
from hardwon.team.packages.format import Trusted, verify
from tests.release import tour
from tests.release.freezing import (
    SAMPLES,
    device_readings,
    lasting,
    lay_out,
    restore_database,
    server_readings,
)
from tests.support import TIMEOUT_LESSON, Agent
from tests.team_support import running

each_sample = pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda it: it.name)


def frozen(sample, name):
    return json.loads((sample / name).read_text(encoding="utf-8"))


def differences(then, now, path=""):
    """Keys that a later release has added are none."""
    if path == ".review.items[].title" and then.startswith("An agent asks"):  # Worded anew at each reading.
        then, now = then.split()[:5], now.split()[:5]
    if path.endswith("/queue.items[].version") and "~" not in then:  # What else a decision covers follows it.
        now = now.partition("~")[0]
    if isinstance(then, dict) and isinstance(now, dict):
        return [it for key in then for it in differences(then[key], now.get(key, "gone"), f"{path}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [it for pair in zip(then, now, strict=True) for it in differences(*pair, f"{path}[]")]
    return [] if then == now else [f"{path} was {then!r}, and is {now!r}"]


@each_sample
def test_a_devices_stores_read_as_they_did_and_still_guard(sample, repo, tmp_path):
    lay_out(sample, repo)
    then = frozen(sample, "device.json")
    assert differences(then, lasting(device_readings(repo), tmp_path)) == []
    assert "timeout" in Agent(repo, "later").write("src/new.py", tour.BAD)
    assert repo.admit("Something new.") in repo.ids("list")


@each_sample
def test_a_ledger_holds_its_receipts_without_the_spools(sample, repo):
    lay_out(sample, repo)
    shutil.rmtree(repo.root / ".git/hardwon/spool")
    then = frozen(sample, "device.json")["receipt list --limit 1000"]["receipts"]
    assert differences(then, repo.json("receipt", "list", "--limit", 1000)["receipts"]) == []


@each_sample
def test_a_servers_database_reads_as_it_did_and_still_signs(sample, repo, database_url, request, tmp_path):
    kind = "sqlite" if database_url.startswith("sqlite") else "postgres"
    restore_database(
        sample, database_url, request.getfixturevalue("postgres") if kind == "postgres" else None
    )
    then = frozen(sample, f"server-{kind}.json")
    with running(Settings(database_url)) as (node, url):
        assert differences(then, lasting(server_readings(node, url), tmp_path)) == []
        link = repo.json("server", "link", "owner", env={"HARDWON_DATABASE_URL": database_url})["link"]
        repo.run("team", "login", f"{url}/signin?{link.partition('?')[2]}")
        repo.run("team", "bind", "shop")
    assert TIMEOUT_LESSON in [it["text"] for it in repo.json("list")["lessons"]]


@each_sample
def test_a_package_verifies(sample):
    stored = frozen(sample, "package.json")
    package = verify(stored["answer"], Trusted(*stored["trusted"]), {}, stored["at"])
    assert sorted(it.lesson.text for it in package.items) == ["Bound every call.", TIMEOUT_LESSON]


@pytest.mark.parametrize("store", ["repository", "clone", "user", "ledger", "binding"])
def test_a_newer_format_is_refused_and_left_as_it_is(repo, store):
    lay_out(min(SAMPLES.iterdir()), repo)
    clone = repo.root / ".git/hardwon"
    folders = {"repository": repo.root / ".hardwon", "clone": clone, "user": Path(user_folder())}
    if store == "ledger":
        with closing(sqlite3.connect(file := clone / "ledger.db")) as db:
            db.execute("PRAGMA user_version = 1000")
    elif store == "binding":
        (file := clone / "team/binding.json").write_text('{"format": 1000}')
    else:
        (file := folders[store] / "config.toml").write_text("format = 1000\n")
    before = file.read_bytes()
    error = repo.json(*(("team", "pull") if store == "binding" else ("report",)), status=2)["error"]
    assert (error["code"], error["next_action"]) == ("newer_format", "Upgrade hardwon.")
    assert Agent(repo).write("notes.txt", "An agent is never blocked.") is None
    assert file.read_bytes() == before
