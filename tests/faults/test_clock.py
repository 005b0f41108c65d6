"""The clock jumps a year, forwards or back. Order and waits must not depend on it."""

import os
import time
from datetime import timedelta

import pytest

from hardwon.core.errors import StoreError
from hardwon.hook.upkeep import team
from hardwon.server import scheduler
from hardwon.server.people.tokens import from_now
from hardwon.server.settings import Settings
from hardwon.server.tables import all_tables
from hardwon.store.layout import find_layout
from hardwon.system import files
from hardwon.system.locks import Locked
from tests.faults.stores import BAD, answers_rightly, counted, furnish
from tests.support import Agent
from tests.team_support import Team, running

YEAR = 365 * 86400
both_ways = pytest.mark.parametrize("seconds", [YEAR, -YEAR], ids=["forwards", "back"])
_SHIFTED = "import time\nreal = time.time\ntime.time = lambda: real() + {}\n"


@pytest.fixture
def set_clock(repo, tmp_path, monkeypatch):
    """To so many seconds from the true time, here and in hooks."""
    real = time.time

    def set_to(seconds):
        monkeypatch.setattr(time, "time", lambda: real() + seconds)
        (folder := tmp_path / f"clock{seconds}").mkdir(exist_ok=True)
        (folder / "sitecustomize.py").write_text(_SHIFTED.format(seconds))
        repo.env["PYTHONPATH"] = str(folder)

    return set_to


@both_ways
def test_the_last_review_and_the_last_step_of_a_case_hold(repo, set_clock, seconds):
    lesson, gone = repo.admit("Indent with tabs."), repo.admit("Be brief.")
    case = repo.json("case", "open", "First title")["id"]
    set_clock(seconds)
    repo.run("update", lesson, "Indent with spaces.")
    repo.run("review", "admit", lesson)
    repo.run("review", "expire", gone, "--reason", "Old.")
    repo.run("case", "update", case, "Second title")
    set_clock(0)
    told = Agent(repo).start()
    assert "spaces" in told and "tabs" not in told and "brief" not in told
    assert repo.json("case", "show", case)["title"] == "Second title"


@both_ways
def test_an_edit_is_seen_whatever_time_its_file_has(repo, set_clock, seconds):
    furnish(repo)
    set_clock(seconds)
    file = repo.write("pay/AGENTS.md", "## Refunds\nNever refund an invoice today.\n")  # Of the same size.
    os.utime(file, (time.time(), time.time()))
    assert "today" in Agent(repo).read("pay/refund.py")


@pytest.mark.fault
@both_ways
def test_an_attempt_across_a_jump_is_counted_as_any_other(repo, set_clock, seconds):
    furnish(repo)
    mends = Agent(repo, "mends")
    mends.start()
    assert mends.write("pay/a.py", BAD)
    repo.run("report")
    set_clock(seconds)
    mends.write("pay/a.py", "int(x)\n")
    assert mends.send("Stop") == {}
    [cell] = repo.json("report")["cells"]
    assert (cell["numerator"], cell["unavailable"], cell["mended"]) == (1, 0, 1)
    answers_rightly(repo, "after")
    assert counted(repo.json("report")) == [(2, 2, 0)]


@both_ways
def test_a_held_lock_is_not_broken_and_the_wait_for_it_ends(tmp_path, set_clock, seconds):
    with Locked(str(tmp_path / "lock")):
        set_clock(seconds)
        with pytest.raises(StoreError), Locked(str(tmp_path / "lock"), timeout=0.01):
            pass


@both_ways
def test_the_team_is_tried_once_after_a_jump(repo, set_clock, monkeypatch, seconds):
    layout, started = find_layout(str(repo.root)), []
    monkeypatch.setattr(team, "start_detached", lambda *given: started.append(given))
    files.write_state(layout.due, {"at": time.time()})
    for shift, runs in ((0, 0), (seconds, 1), (seconds + 3600, 1), (seconds + 7 * 3600, 2)):
        set_clock(shift)
        team.keep_up(layout, None, starts=False)
        assert len(started) == runs


def test_a_servers_job_does_not_wait_for_a_time_that_a_wrong_clock_set(repo, tmp_path):
    ran = []
    job = scheduler.Job("test", timedelta(hours=1), lambda node, project: ran.append(project))
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        Team(node, url)
        scheduler.run_due(node, job)
        with node.database.writing() as db:
            db.execute(all_tables().tables["jobs"].update().values(due=from_now(timedelta(seconds=YEAR))))
        scheduler.run_due(node, job)
        scheduler.run_due(node, job)
    assert len(ran) == 2
