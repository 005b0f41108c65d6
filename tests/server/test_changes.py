"""Records live in the database, whichever node's working copy they were written on."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from hardwon.core.errors import HardwonError
from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project
from hardwon.server.tables.people import audit_log
from hardwon.team.push.paths import checked_path
from tests.team_support import running


def propose(client, text, url=""):
    return client.post(f"{url}/api/lessons", json={"text": text}).raise_for_status().json()


def texts(client, url=""):
    return sorted(each["text"] for each in client.get(f"{url}/api/lessons").json()["lessons"])


def test_what_two_nodes_write_at_once_is_all_on_both(team):
    member, wanted = team.api(), [f"Lesson number {number}." for number in range(6)]
    with running(team.node.settings) as (_, second), ThreadPoolExecutor() as pool:
        list(pool.map(propose, [member] * 6, wanted, [team.url, second] * 3))
        assert texts(member) == texts(member, second) == wanted


def test_a_node_that_loses_its_disk_loses_nothing(team):
    member = team.api()
    propose(member, "Keep me.")
    shutil.rmtree(team.node.scratch)
    assert texts(member) == ["Keep me."]


def test_a_decision_is_in_the_audit_log(team):
    lesson = propose(team.api(), "Give every request a timeout.")
    team.decide(lesson["id"])
    assert team.api().get(f"/api/lessons/{lesson['id']}").json()["status"] == "admitted"
    with team.node.database.reading() as db:
        entry = db.execute(sa.select(audit_log).where(audit_log.c.action == "review.admit")).one()
    assert (entry.actor, entry.subject, entry.details["version"]) == (
        "member",
        lesson["id"],
        lesson["version"],
    )


def test_a_refused_change_leaves_nothing_behind(team):
    limited = team.browser("admin", projects=[team.project])
    refusal = limited.post("/lessons/new", data={"text": "For everyone.", "kind": "fact", "scope": "org"})
    assert (refusal.status_code, texts(team.api())) == (403, [])


def test_an_edit_on_the_server_stays_until_the_repository_changes_that_file(team):
    project, job = Project(team.project, team.workspace, "shop", ""), Itself(team.workspace, "a job")
    path = ".hardwon/lessons/abc.md"

    def arrives(files):
        with team.node.changing(project, job, "push") as change:
            change.take(files, "push", lambda _: True)
        return texts(team.api())

    assert arrives({path: "First."}) == ["First."]
    with team.node.changing(project, job, "edit") as change:
        change.copy.write((project.id, path), "Edited here.")
    assert arrives({path: "First."}) == ["Edited here."]
    assert arrives({path: "Second."}) == ["Second."]
    assert arrives({}) == []


@pytest.mark.parametrize(
    "path",
    ["../a.md", "/a.md", "a//b.md", ".git/config", "a/.GIT/b", ".gitignore", "a\\b", "C:a", "a\0", "a" * 300],
)
def test_a_path_that_would_leave_the_copy_or_speak_to_git_is_refused(path):
    with pytest.raises(HardwonError, match="cannot be a path"):
        checked_path(path)


def test_a_page_keeps_to_the_project_of_the_page_before_it(team):
    team.add_project("blog")
    browser = team.browser(project="shop")
    assert (
        browser.get("/lessons", headers={"Accept": "text/html"}).headers["Location"]
        == "/lessons?project=shop"
    )
    browser.post("/lessons/new", data={"text": "Only for the shop.", "kind": "fact", "scope": "repo"})
    assert "Only for the shop." in browser.get("/lessons?project=shop").text
    assert "Only for the shop." not in browser.get("/lessons?project=blog").text
    del browser.headers["Referer"]
    assert browser.post("/lessons/new", data={"text": "For which?", "kind": "fact"}).status_code == 404
