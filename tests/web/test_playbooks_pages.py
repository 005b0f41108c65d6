import json
from pathlib import Path

import pytest

from tests.playbooks import stand_in
from tests.playbooks.stand_in import add_skill, finish_attempt, seen_by, until, write_playbook
from tests.web.shown_forms import form_on, words

PLAYBOOK, QUEUE = "/playbook?name=fixes", "/playbook/queue"


@pytest.fixture(autouse=True)
def programs(repo, monkeypatch):
    yield stand_in.install(repo, monkeypatch)
    for run in repo.json("playbook", "runs")["runs"]:
        if run["state"] in ("queued", "running"):
            repo.run("playbook", "cancel", run["id"])


def paste(site, *titles):
    issues = [{"number": number, "title": title} for number, title in enumerate(titles, 1)]
    return site.post("/playbook/issues", data={"name": "fixes", "json": json.dumps(issues)})


def test_a_playbook_is_made_from_an_attempt_with_the_persons_changes(repo, site):
    assert "No attempt has finished" in words(site.get("/playbooks/new"))
    add_skill(repo, "plain")
    finish_attempt(repo, "Fix the rounding", "Add a test first")
    add_skill(repo, "later")
    assert "Fix the rounding" in words(site.get("/playbooks/new"))
    address = "/playbooks/new?attempt=session-1"
    form = form_on(site, address, "/playbooks/new")
    assert form["off"] == "later" and "Add a test first" in words(site.get(address))
    form |= {"name": "Bug fixes", "labels": "bug, ui", "off": "plain", "note": ["", "Keep it small"]}

    assert site.post("/playbooks/new", data=form | {"seen": "other"}).status_code == 409
    assert site.post("/playbooks/new", data=form | {"on": "plain"}).status_code == 400
    assert "Pick an issue" in words(site.post("/playbooks/new", data=form))

    saved = repo.json("playbook", "show", "bug-fixes")
    assert (saved["labels"], saved["steering"]) == (["bug", "ui"], ["Keep it small"])
    assert saved["skills"] == {"plain": "off"}


def test_only_fetching_asks_gh_and_its_failure_keeps_the_last_list(repo, site, programs):
    write_playbook(repo)
    issues = json.dumps([{"number": 7, "title": "Totals are off", "body": "password = 'hunter2!x9Q'"}])
    gh = repo.write("../bin/gh", f"#!/bin/sh\necho asked >> ../asked\necho {json.dumps(issues)}\n")
    gh.chmod(0o755)
    assert "No issues have been read yet" in words(site.get(PLAYBOOK))

    assert "#7 Totals are off" in words(site.post("/playbook/issues", data={"name": "fixes"}))

    assert (repo.root.parent / "asked").read_text() == "asked\n"
    assert "hunter2" not in (repo.root / ".git/hardwon/issues.json").read_text()
    gh.unlink()
    assert "paste the issues as JSON" in words(site.post("/playbook/issues", data={"name": "fixes"}))
    assert "#7 Totals are off" in words(site.get(PLAYBOOK))


def test_issues_are_paged_and_searched_and_say_why_they_cannot_launch(repo, site):
    write_playbook(repo)

    said = words(paste(site, *(f"Bug {number:02}" for number in range(1, 61))))

    assert "No run can start yet" in said and "Bug 50" in said and "Bug 51" not in said
    assert "#60 Bug 60" in words(site.get(f"{PLAYBOOK}&q=60"))
    assert site.post(QUEUE, data=form_on(site, PLAYBOOK, QUEUE, number="1")).status_code == 409


def test_queuing_returns_while_the_run_goes_on_and_it_can_be_cancelled(repo, site):
    write_playbook(repo)
    repo.commit()
    paste(site, "Harmless")
    form = form_on(site, PLAYBOOK, QUEUE)
    paste(site, "WAIT for it")
    assert site.post(QUEUE, data=form).status_code == 409

    shown = site.post(QUEUE, data=form_on(site, "/playbook/issue?name=fixes&number=1", QUEUE))

    assert "data-active" in shown.text
    until(lambda: "working" in words(site.get(shown.url)).split())
    [run] = repo.json("playbook", "runs")["runs"]
    assert "WAIT for it" in seen_by(run)["prompt"] and "is already running" in words(site.get(PLAYBOOK))
    ended = site.post("/playbook/cancel", data=form_on(site, shown.url, "/playbook/cancel"))
    assert "It was cancelled" in words(ended) and "data-active" not in ended.text
    assert Path(run["worktree"]).is_dir() and "#1 WAIT for it cancelled" in words(site.get("/playbooks"))


def test_a_playbook_that_cannot_be_read_does_not_look_like_none(repo, site):
    assert "No playbooks yet" in words(site.get("/playbooks"))
    repo.write(".hardwon/playbooks/bad.yaml", "workflow: {}\n")
    said = words(site.get("/playbooks"))
    assert "bad.yaml" in said and "No playbooks yet" not in said


def test_an_empty_paste_is_refused_and_keeps_the_last_list(repo, site):
    write_playbook(repo)
    paste(site, "Totals are off")
    assert "Nothing was pasted" in words(site.post("/playbook/issues", data={"name": "fixes", "json": " \n"}))
    assert "#1 Totals are off" in words(site.get(PLAYBOOK))
