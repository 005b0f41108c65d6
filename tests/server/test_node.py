"""What one process of the server holds: its threads, its memory, and its operator's own settings."""

import threading
from concurrent.futures import ThreadPoolExecutor

from hardwon.search import chat_model
from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project
from hardwon.server.records import working_copy
from hardwon.server.records.change import Change
from hardwon.server.records.working_copy import WorkingCopy
from hardwon.web import cache
from tests.server.test_gate import push

THREADS = 40  # Starlette's.


def test_readers_who_wait_for_a_change_leave_it_a_thread(team, monkeypatch):
    api, readers, arrived = team.api(), [], threading.Semaphore(0)
    begin, open_copy = Change.__init__, WorkingCopy.open

    def begin_among_readers(*args):
        readers.extend(pool.submit(api.get, "/api/lessons", timeout=60) for _ in range(THREADS + 5))
        for count in range(THREADS - 1):  # All that are let in.
            if not arrived.acquire(timeout=0.3 if count > THREADS / 2 else 20):
                break
        begin(*args)

    monkeypatch.setattr(Change, "__init__", begin_among_readers)
    monkeypatch.setattr(WorkingCopy, "open", lambda copy: arrived.release() or open_copy(copy))
    with ThreadPoolExecutor(THREADS + 5) as pool:
        assert api.post("/api/lessons", json={"text": "Store times in UTC."}, timeout=60).status_code == 201
        assert {each.result().json()["total"] for each in readers} == {1}


def test_a_deleted_project_leaves_nothing_in_memory(team):
    def slots():
        return [slot for slot in (*cache._values, *cache._locks) if team.project in slot[0]]

    team.browser().get("/inbox").raise_for_status()
    assert slots()
    team.api("owner").delete("/api/team/projects/shop").raise_for_status()
    assert not slots()


def test_the_sweep_gives_the_operators_model_no_text(team, monkeypatch):
    asked = []
    monkeypatch.setattr(chat_model, "complete", lambda *texts: asked.append(texts))
    push(team, {f".hardwon/lessons/{id}.md": f"Give every outgoing request a timeout, {id}." for id in "abc"})

    team.api().post("/api/assessment").raise_for_status()

    assert team.api().get("/api/lessons").json()["total"] > 5  # Two sections, three lessons and its proposal.
    assert not asked


def test_a_long_change_keeps_no_reader_waiting_for_good(team, monkeypatch):
    monkeypatch.setattr(working_copy, "LOCK_TIMEOUT_SECONDS", 0.01)
    project = Project(team.project, team.workspace, "shop", "")
    with team.node.changing(project, Itself(team.workspace, "a job"), "wait"):
        assert team.api().get("/api/lessons").status_code == 503
