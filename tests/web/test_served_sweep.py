"""When `hardwon ui` lets the sweep write its proposals."""

import threading

import pytest

from hardwon.evidence.report import report as last_report
from hardwon.gate.person import current_actor
from hardwon.store.layout import find_layout
from hardwon.web.serve import LocalServer
from tests.learn.sweep_support import report
from tests.web.shown_forms import words


def drafts(repo):
    return len(list(repo.root.glob(".hardwon/lessons/*.md")))


@pytest.mark.parametrize(("by_an_agent", "written"), [(False, 1), (True, 0)])
def test_the_hourly_pass_sweeps_unless_the_pages_are_read_only(repo, monkeypatch, by_an_agent, written):
    report(repo, [1, 2, 3])
    if by_an_agent:
        monkeypatch.setenv("CLAUDECODE", "1")
    passed, layout = threading.Event(), find_layout(str(repo.root))
    monkeypatch.setattr(
        "hardwon.web.serve.cached_report", lambda it: last_report(it).assessed_at and passed.set()
    )
    server = LocalServer(layout, current_actor(layout), 0, lambda _: None)
    running = threading.Thread(target=server.run)
    running.start()
    try:
        assert passed.wait(60)
    finally:
        server.stop()
        running.join()
    assert drafts(repo) == written


def test_a_read_only_inbox_writes_no_proposal_and_says_that_one_is_due(repo, open_site, monkeypatch):
    report(repo, [1, 2, 3])
    monkeypatch.setenv("CLAUDECODE", "1")
    client, access = open_site()
    client.get(access.link, follow_redirects=False)

    assert "The sweep has 1 more to write" in words(client.get("/inbox"))
    assert drafts(repo) == 0
