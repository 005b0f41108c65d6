"""A pushed lesson can name any author, so the pages add the member whose token sent it."""

import re

from tests.server.test_what_was_read import push
from tests.web.shown_forms import words

CLAIMED = "owner <test@example.org> (pushed by member)"


def edit(browser, id, **fields):
    seen = re.findall(r'name="seen" value="([^"]*)"', browser.get("/lesson/edit", params={"id": id}).text)
    return browser.post("/lesson/edit", data={"id": id, "seen": seen, **fields}, follow_redirects=True)


def test_a_pushed_lesson_shows_who_sent_it_through_an_admission_an_edit_and_a_move(team, repo):
    repo.git("config", "user.name", "owner")
    id = repo.json("add", "Keep totals in cents.")["id"]
    push(team.join(repo))
    browser = team.browser("admin")

    assert CLAIMED in words(browser.get("/inbox", params={"id": id}))
    assert "owner (pushed by member)" in words(browser.get("/lessons"))
    team.decide(id)
    assert CLAIMED in words(browser.get("/lesson", params={"id": id}))

    edited = words(edit(browser, id, text="Keep all sums in cents.", scope="repo"))
    assert "Keep all sums in cents." in edited and CLAIMED in edited
    moved = edit(browser, id, text="Keep all sums in cents.", scope="org")
    assert moved.url.params["id"] != id and CLAIMED in words(moved)


def test_a_lesson_of_the_servers_keeps_its_plain_author_until_a_push_changes_it(team, repo):
    id = team.api("admin").post("/api/lessons?project=shop", json={"text": "Tag from main."}).json()["id"]
    team.decide(id)
    team.join(repo).run("team", "pull")
    push(repo)
    browser = team.browser("viewer")
    assert "pushed by" not in words(browser.get("/lesson", params={"id": id}))

    file = repo.root / f".hardwon/lessons/{id}.md"
    file.write_text(file.read_text().replace("author: admin", "author: owner"))
    push(repo)
    assert "owner (pushed by member)" in words(browser.get("/lesson", params={"id": id}))
