"""A decision on a server covers the card that was read, and a rejection there can be undone."""

import re

from hardwon.sync.instructions.pieces import key_of
from tests.lessons.test_drafted_guards import standing, three_drafts
from tests.web.front_pages import status_of
from tests.web.shown_forms import form_on
from tests.web.test_decision_effects import RULE, name_a_piece


def push(repo):
    repo.commit()
    repo.run("team", "push")


def test_a_push_that_names_a_piece_refuses_the_decision_and_shows_the_piece(team, repo):
    repo.write("AGENTS.md", f"# Logging\n\n- {RULE}\n")
    id = repo.json("add", "Keep totals in cents.")["id"]
    push(team.join(repo))
    member, queue = team.api(), f"/api/team/projects/{team.project}/queue"

    def admit(item):
        return member.post(
            f"{queue}/decide", json={"id": id, "version": item["version"], "decision": "admit"}
        )

    (read,) = member.get(queue).json()["items"]
    name_a_piece(repo, id, key_of(RULE, ()))
    push(repo)

    assert admit(read).status_code == 409
    (now,) = member.get(queue).json()["items"]
    assert now["replaces"] == [{"lesson": id, "path": "AGENTS.md", "text": RULE}]
    assert admit(now).status_code == 200


def test_an_undone_rejection_reaches_a_clone_that_had_pulled_it(team, repo):
    id = repo.json("add", "Keep totals in cents.")["id"]
    push(team.join(repo))
    team.decide(id, "reject", "By mistake.")
    repo.run("team", "pull")
    assert status_of(repo, id) == "rejected"

    assert team.browser().post("/inbox/undo", data={"id": id}).status_code == 303
    repo.run("team", "pull")
    assert status_of(repo, id) == "proposed"

    team.decide(id)
    repo.run("team", "pull")
    assert status_of(repo, id) == "admitted"


CENTS = "def charge(cents):\n    return cents\n"
DOLLARS = "def charge(dollars):\n    return dollars\n"


def pushed_with_a_watch(team, repo):
    repo.write("pay.py", CENTS)
    id = repo.json("add", "Pass cents.", "--watch", "pay.py::charge")["id"]
    push(team.join(repo))
    return id


def reviews_pulled(repo, id):
    repo.run("team", "pull")
    return len(list(repo.root.glob(f".hardwon/reviews/{id}/*.json")))


def test_a_push_that_changes_a_watchs_reading_refuses_the_admission(team, repo):
    id = pushed_with_a_watch(team, repo)
    member, queue = team.api(), f"/api/team/projects/{team.project}/queue"

    def admit(item):
        decision = {"id": id, "version": item["version"], "decision": "admit"}
        return member.post(f"{queue}/decide", json=decision).status_code

    (read,) = member.get(queue).json()["items"]
    repo.write("pay.py", DOLLARS)
    push(repo)
    assert (admit(read), reviews_pulled(repo, id)) == (409, 0)

    (read_again,) = member.get(queue).json()["items"]
    repo.write("other.py", "UNWATCHED = 1\n")
    push(repo)
    assert (admit(read_again), reviews_pulled(repo, id)) == (200, 1)
    assert not repo.json("show", id)["stale"]


def test_a_push_that_changes_a_watchs_reading_refuses_a_reconfirm(team, repo):
    id = pushed_with_a_watch(team, repo)
    team.decide(id)
    browser = team.browser()

    def read():
        return re.findall(r'name="seen" value="([^"]*)"', browser.get("/lesson", params={"id": id}).text)

    def reconfirm(seen):
        return browser.post("/lesson/decide/reconfirm", data={"id": id, "seen": seen}).status_code

    seen = read()
    repo.write("pay.py", DOLLARS)
    push(repo)
    assert (reconfirm(seen), reviews_pulled(repo, id)) == (409, 1)
    assert repo.json("show", id)["stale"]

    assert (reconfirm(read()), reviews_pulled(repo, id)) == (303, 2)
    assert not repo.json("show", id)["stale"]


def test_a_push_that_changes_a_watchs_reading_refuses_a_merge(team, repo):
    repo.write("pay.py", CENTS)
    gone = repo.json("add", "Pass cents.", "--watch", "pay.py::charge", "--tag", "Bad Tag")["id"]
    kept = repo.json("add", "Never pass dollars to charge.")["id"]
    findings = repo.json("audit", "--all")["findings"]
    finding = next(it["id"] for it in findings if it["flag"] == "bad-tag")
    push(team.join(repo))
    team.decide(gone)
    team.decide(kept)
    browser, page = team.browser(), "/health/finding"

    def read():
        return form_on(browser, f"{page}?id={finding}&into={kept}&project=shop", page, choice="merge")

    form = read()
    repo.write("pay.py", DOLLARS)
    push(repo)
    assert (browser.post(page, data=form).status_code, reviews_pulled(repo, kept)) == (409, 1)
    assert (browser.post(page, data=read()).status_code, reviews_pulled(repo, kept)) == (303, 2)


def test_a_draft_that_is_admitted_as_block_reaches_a_clone_whole(team, repo):
    ids = three_drafts(repo)
    push(team.join(repo))
    member, queue = team.api(), f"/api/team/projects/{team.project}/queue"
    items = member.get(queue).json()["items"]
    assert [item["id"] for item in items] == ids

    assert "AGENTS.md:3" in team.browser().get("/inbox").text
    decision = {"id": ids[0], "version": items[0]["version"], "decision": "admit", "mode": "block"}
    member.post(f"{queue}/decide", json=decision).raise_for_status()
    repo.run("team", "pull")

    assert standing(repo, ids[0]) == ("admitted", "block", None)
    push(repo)
    assert [item["id"] for item in member.get(queue).json()["items"]] == ids[1:]
