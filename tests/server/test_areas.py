"""The shared pages over a team's data say only what a server can know, and offer only what a role may do."""

import html
import json
import os
import re
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
import sqlalchemy as sa

from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project
from hardwon.server.tables.projects import records
from tests.server.shop import ISSUES, stock
from tests.team_support import running
from tests.web.reading import form_of, linked
from tests.web.shown_forms import form_on, words

AREAS = ("/inbox", "/lesson", "/skill", "/library", "/health", "/playbook", "/profile")


@pytest.fixture
def ids(team, repo):
    return stock(team, repo)


def stored(team):
    with team.node.database.reading() as db:
        return dict(db.execute(sa.select(records.c.path, records.c.body)).all())


def crawl(browser):
    """One page for each path and id that links lead to."""
    pages, due = {}, ["/inbox", "/lessons", "/skills", "/library", "/health", "/playbooks", "/profile"]
    while due:
        address = due.pop()
        key = urlsplit(address).path, tuple(re.findall(r"[?&]id=([^&]*)", address))
        if key not in pages:
            page = pages[key] = browser.get(address, follow_redirects=True)
            assert page.status_code == 200, f"{address}: {words(page)}"
            due += [
                it
                for it in map(html.unescape, re.findall(r'href="([^"#]*)', page.text))
                if it.startswith(AREAS)
            ]
    return list(pages.values())


def offered(page):
    """Where the buttons that are on would post."""
    for action, form in re.findall(r'<form method="post" action="([^"]*)"(.*?)</form>', page.text, re.DOTALL):
        for button in re.findall(r"<button[^>]*>", form):
            if " disabled" not in button and "formmethod" not in button and action != "/signout":
                yield urlsplit(next(iter(re.findall(r'formaction="([^"]*)"', button)), action)).path


def test_each_role_is_offered_what_it_may_post_and_nothing_but_git_is_ever_started(team, ids, monkeypatch):
    started = set()

    def noting(start):
        def noted(first, arguments, *more, **options):
            started.add(os.path.basename(arguments[0]))
            return start(first, arguments, *more, **options)

        return noted

    for owner, name in ((subprocess.Popen, "__init__"), (os, "posix_spawn"), (os, "posix_spawnp")):
        monkeypatch.setattr(owner, name, noting(getattr(owner, name)))
    browsers = {role: team.browser(role) for role in ("admin", "member", "viewer")}
    browsers["member"].post("/playbook/issues", data={"name": "fixes", "json": ISSUES})
    before, offers = stored(team), {}
    for role, browser in browsers.items():
        pages = crawl(browser)
        assert not [page.url for page in pages if team.node.scratch in page.text]
        offers[role] = {action for page in pages for action in offered(page)}
    assert stored(team) == before

    assert offers["viewer"] == set()
    assert offers["admin"] - offers["member"] == {
        *("/skills/new", "/skill/edit", "/skills/import/preview", "/skills/import"),
        *("/playbooks/new", "/playbooks/delete", "/profile/protect", "/profile/unprotect", "/profile/recipe"),
    }
    for action in offers["admin"]:
        for role in ("member", "viewer"):
            assert (browsers[role].post(action).status_code == 403) == (action not in offers[role]), (
                role,
                action,
            )
    for action in ("/inbox/replay", "/skills/map", "/health/baseline", "/profile/scan", "/profile/trust"):
        assert browsers["admin"].post(action).status_code == 409, action
    assert browsers["admin"].post("/playbook/issues", data={"name": "fixes"}).status_code == 409
    as_a_lesson = {"text": "Smuggled.", "kind": "skill", "name": "smuggled"}
    assert browsers["member"].post("/lessons/new", data=as_a_lesson).status_code == 403
    assert stored(team) == before
    assert started == {"git"}


def test_what_takes_the_code_or_its_history_is_unknown(team, ids):
    browser = team.browser()

    def said(address):
        return words(browser.get(address).raise_for_status())

    assert "Siblings Unknown: the server has no code." in said(f"/inbox?id={ids['guarded']}")
    assert "Stale Unknown" in said(f"/lesson?id={ids['watching']}")
    assert "Which are stale is unknown" in said("/lessons?flag=stale")
    page = said("/library/page?path=docs/deploy.md&check=1")
    assert "Never reviewed" in page and "Citations Unknown" in page and "Verified Unknown" in page
    assert "no file yet" not in said("/profile") and "not trusted" not in said("/profile")
    assert "unknown times delivered" in said(f"/lesson?id={ids['watching']}")
    assert "unknown each device builds its own" in said("/skills")
    assert "Its text is unknown" in said("/skill?id=repo-map")
    assert re.findall(r'<option value="([\w-]+)">\1 \(', browser.get("/health").text) == ["home-path"]

    def tree(under):
        nav = browser.get("/lessons", params={"under": under}).text.partition('class="tree"')[2]
        return re.findall(r'title="[^"]*">\s*<span>([^<]*)', nav)

    assert [tree(""), tree("src"), tree("src/cart")] == [["src/"], ["cart/"], ["total.py"]]


def test_watches_are_taken_on_trust_and_keep_their_fingerprints(team, ids):
    browser, id = team.browser(), ids["watching"]

    def fingerprints():
        reviews = (json.loads(body) for path, body in stored(team).items() if f"/reviews/{id}/" in path)
        return [it["fingerprints"] for it in reviews if it["decision"] == "admit"]

    [taken] = fingerprints()
    form = form_of(browser.get(f"/lesson/edit?id={id}"), "/lesson/edit")
    assert browser.post("/lesson/edit", data=form | {"watch": "!src"}).status_code == 400
    assert (
        browser.post("/lesson/edit", data=form | {"watch": "src/cart/total.py\ndep:requests"}).status_code
        == 303
    )
    team.decide(id)
    assert taken["src/cart/total.py"] and fingerprints() == [taken, taken]

    form = form_of(browser.get(f"/lesson?id={id}"), "/lesson/forget")
    browser.post("/lesson/decide/expire", data=form | {"reason": "Gone."})
    again = browser.post("/lesson/repropose", data={"id": id}, follow_redirects=True)
    assert "Watches src/cart/total.py dep:requests" in words(again) and "Branch" not in words(again)


def test_scopes_and_refusals_are_the_servers_own(team):
    browser, limited = team.browser(), team.browser(projects=[team.project])
    scopes = [
        re.findall(r'value="(repo|org|user)"', it.get("/lessons/new").text) for it in (browser, limited)
    ]
    assert scopes == [["repo", "org"], ["repo"]]
    assert "no user scope" in words(browser.post("/lessons/new", data={"text": "Mine.", "scope": "user"}))
    outside = browser.post("/lessons/new", data={"text": "Out.", "paths": "../x"})
    assert "outside the repository" in outside.text and team.node.scratch not in outside.text
    assert words(browser.get("/lesson?id=none")).count("See Lessons.") == 1

    browser.post("/lessons/new", data={"text": "For everyone.", "scope": "org"})
    assert "/inbox/decide" in set(offered(browser.get("/inbox")))
    assert "your role is limited" in words(limited.get("/inbox"))
    team.add_project("blog")
    assert "Also waiting: 1 in blog" in words(browser.get("/inbox/elsewhere"))
    assert "blog" not in limited.get("/inbox/elsewhere").text


def test_an_admin_imports_into_the_project_that_the_preview_was_of(team, ids):
    team.add_project("blog")
    admin = team.browser("admin")
    [preview] = re.findall(r'formaction="([^"]*)"', admin.get("/skills/import").text)
    assert "The server has no" in words(admin.post(preview, data={"path": "src/cart/total.py"}))
    shown = admin.post(preview, data={"path": "AGENTS.md"})
    form = form_of(shown, "/skills/import")
    assert admin.post("/skills/import", data=form, headers={"Referer": str(shown.url)}).status_code == 303
    assert "money" in words(admin.get("/skills"))


def test_findings_and_pasted_issues_are_the_same_on_every_node(team, ids):
    browser = team.browser()
    browser.post("/playbook/issues", data={"name": "fixes", "json": ISSUES})
    [finding] = linked(browser.get("/health"), "/health/finding")
    address = f"/health/finding?id={finding}"
    assert "user scope" not in words(browser.get(address))
    form = form_on(browser, address, "/health/finding", choice="keep")
    assert browser.post("/health/finding", data=form | {"reason": "It is shared."}).status_code == 303
    shutil.rmtree(team.node.scratch)
    with running(team.node.settings) as (_, second):
        assert linked(browser.get(f"{second}/health"), "/health/finding") == []
        assert linked(browser.get(f"{second}/health?tab=dismissed"), "/health/finding") == [finding]
        assert "Totals are off" in browser.get(f"{second}/playbook?name=fixes").text


def test_a_script_decides_the_version_that_it_read(team, outsiders):
    member, queue = team.api(), f"/api/team/projects/{team.project}/queue"
    for text in ("Give every request a timeout.", "Keep totals in cents."):
        member.post("/api/lessons", json={"text": text}).raise_for_status()
    first, second = team.api("viewer").get(queue).json()["items"]
    assert first["lessons"][0]["text"] == first["title"]

    def decide(client, item, **more):
        given = {"id": item["id"], "version": item["version"], "decision": "admit"}
        return client.post(f"{queue}/decide", json=given | more)

    refused = (team.api("viewer"), team.api(kind="device"), outsiders.api())
    assert [decide(it, first).status_code for it in refused] == [403, 403, 404]
    assert [decide(member, first, version=it).status_code for it in ("", second["version"])] == [409, 409]
    assert decide(member, first, decision="reject").json()["error"]["next_action"] == "Say why."
    assert decide(member, first).json()["outcome"] == f"{first['id']}: admitted."
    assert decide(member, first).status_code == 404
    assert decide(member, second, decision="reject", reason="No.").status_code == 200
    assert member.get(queue).json() == {"items": [], "total": 0, "warnings": []}


def test_a_damaged_record_is_named_by_its_path_in_the_repository(team):
    damaged = ("config.toml", "lessons/abc.md", "skills/def/SKILL.md", "reviews/abc/1.json", "cases/c/1.json")
    damaged += ("playbooks/p.yaml", "workflows/w.md", "recipe/1.json")
    project = Project(team.project, team.workspace, "shop", "")
    with team.node.changing(project, Itself(team.workspace, "a job"), "index") as change:
        change.take({f".hardwon/{path}": "---\n[: {\n---\n" for path in damaged}, "index", lambda _: True)
    browser = team.browser()
    addresses = (
        "/inbox",
        "/lessons",
        "/skills",
        "/library/ask?q=a",
        "/health",
        "/playbooks",
        "/profile/recipe",
    )
    for page in map(browser.get, addresses):
        assert ".hardwon/" in words(page) and team.node.scratch not in page.text, words(page)
