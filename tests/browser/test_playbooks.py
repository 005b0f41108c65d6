import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.checks import HOSTILE, assert_accessible, assert_stayed_text
from tests.playbooks import stand_in


@pytest.fixture
def programs(browser, repo, monkeypatch):
    """After Chromium is found and before the server starts, so that its PATH has only the stand-in agent."""
    yield stand_in.install(repo, monkeypatch)
    for run in repo.json("playbook", "runs")["runs"]:
        if run["state"] in ("queued", "running"):
            repo.run("playbook", "cancel", run["id"])


def check(page, heading):
    expect(page.get_by_role("heading", name=heading).first).to_be_visible()
    assert_stayed_text(page)
    assert_accessible(page)


def test_from_a_hostile_attempt_to_a_finished_run_all_stays_text_and_accessible(programs, repo, page):
    stand_in.finish_attempt(repo, f"Task {HOSTILE}", f"Note {HOSTILE}")
    page.goto("/playbooks/new")
    check(page, "New playbook")
    page.get_by_role("link", name="Task").click()
    check(page, "Steering")
    page.get_by_label("Name", exact=True).fill("fixes")
    page.get_by_label("Description").fill(HOSTILE)
    page.get_by_label("Labels").fill(HOSTILE)
    page.get_by_role("button", name="Save playbook").click()
    expect(page.get_by_role("status")).to_contain_text("Saved")
    repo.commit()

    issue = {"number": 1, "title": f"WAIT {HOSTILE}", "body": HOSTILE, "labels": [HOSTILE]}
    page.get_by_text("Paste issues as JSON").click()
    page.locator("textarea[name=json]").fill(json.dumps([issue]))
    page.get_by_role("button", name="Use these issues").click()
    expect(page.get_by_role("status")).to_contain_text("1 open issue")
    check(page, "Pick an issue")
    page.get_by_role("link", name="#1 WAIT").click()
    check(page, "The prompt")
    page.get_by_role("button", name="Queue a run").click()

    expect(page.locator("#live pre")).to_contain_text("working")
    [run] = repo.json("playbook", "runs")["runs"]
    Path(run["worktree"], "go").touch()
    expect(page.locator("#live .tag")).to_have_text("done")  # With no reload.
    check(page, "Changed files")
    page.goto("/playbooks")
    check(page, "Runs on this device")
