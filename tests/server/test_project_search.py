"""Search across projects, and deleting what one of them published."""

from pathlib import Path

import pytest
import sqlalchemy as sa

from hardwon.search.model import Model
from hardwon.server.jobs import embed
from hardwon.server.scheduler import run_due
from hardwon.server.tables import all_tables
from hardwon.server.tables.people import audit_log
from hardwon.server.tables.projects import vectors
from tests.server.test_push import RULES, payload
from tests.server.test_receipts_up import stored
from tests.team_support import ORIGIN, running


def push(team, project, files):
    team.api().post(f"/api/team/projects/{project}/push", json=payload(files)).raise_for_status()


def ids(client, route, **query):
    return sorted(each["id"] for each in client.get(f"/api/team/{route}", params=query).json()["lessons"])


def test_search_and_near_cover_the_projects_that_one_may_see(team, outsiders, repo):
    team.add_project("blog", ORIGIN)
    push(team, "shop", {"pay/AGENTS.md": RULES})
    push(team, "blog", {"ads/AGENTS.md": RULES})
    form = {"text": "Round <b>cents</b> half up.", "kind": "fact", "scope": "org"}
    team.browser("admin").post("/lessons/new", data=form)
    found = team.api("viewer").get("/api/team/search?q=cents").json()["lessons"]
    [org] = [each["id"] for each in found if each["project"] is None]
    team.decide(org)
    shop, blog = "shop:pay/AGENTS.md#money", "blog:ads/AGENTS.md#money"

    repo.run("team", "login", f"{team.url}/signin?token={team.token('viewer', 'link')}")
    assert sorted(repo.ids("team", "search", "cents")) == sorted([org, shop, blog])
    assert repo.ids("team", "near", "pay/new.py", "--project", "shop") == [
        shop,
        "shop:pay/AGENTS.md#time",
        org,
    ]
    assert blog in repo.run("team", "near", "ads").stdout
    assert repo.ids("team", "near", "pay/new.py")[0] == shop
    limited = team.api(projects=[team.project])
    assert ids(limited, "search", q="cents") == sorted([org, shop])
    assert ids(limited, "near", path="ads/a.py") == [org]
    assert limited.get("/api/team/search?q=cents&project=blog").status_code == 404
    assert limited.get("/api/team/near?path=../a.py").status_code == 400
    assert ids(outsiders.api(), "search", q="cents") == []
    page = team.browser("viewer").get("/search?q=cents").text
    assert ("project=blog" in page, "&lt;b&gt;cents" in page) == (True, True)


def test_what_an_admin_deletes_is_in_no_table_and_on_no_node(team, repo):
    repo.write("AGENTS.md", "# Zebras\n\nCount the zebras.\n")
    pushed = repo.json("add", "Feed the zebras.")["id"]
    repo.commit()
    team.join(repo).run("team", "push")
    team.decide(pushed)
    repo.run("team", "pull")
    member = team.api()
    own = member.post("/api/lessons", json={"text": "Written on the server."}).json()["id"]
    with running(team.node.settings) as (second, url):
        assert len(member.get(f"{url}/api/lessons").json()["lessons"]) == 3
        assert member.delete("/api/team/projects/shop/published").status_code == 403
        assert team.api("admin").delete("/api/team/projects/shop/published").json()["files"] == 3
        assert [each["id"] for each in member.get(f"{url}/api/lessons").json()["lessons"]] == [own]
        on_disk = (file for node in (team.node, second) for file in Path(node.scratch).rglob("*"))
        assert not [file for file in on_disk if file.is_file() and b"the zebras" in file.read_bytes()]
    with team.node.database.reading() as db:
        tables = all_tables().tables.values()
        assert not [it.name for it in tables if "the zebras" in str([*map(tuple, db.execute(sa.select(it)))])]
        assert (
            db.scalar(sa.select(audit_log.c.actor).where(audit_log.c.action == "published.delete")) == "admin"
        )
    assert repo.json("team", "pull")["package"]
    assert repo.json("team", "push", "--allow-dirty")["upserted"] == 1


def test_a_job_embeds_after_each_change_so_that_a_new_node_need_not(team, model, monkeypatch):
    def embedded():
        run_due(team.node, embed.JOB)
        return len(stored(team, vectors))

    assert embedded() == 0
    push(team, "shop", {"AGENTS.md": RULES})
    assert embedded() == 2
    push(team, "shop", {"AGENTS.md": RULES.partition("# Time")[0]})
    assert embedded() == 1
    monkeypatch.setattr(Model, "encode", lambda *_: pytest.fail("A lesson was embedded again."))
    with running(team.node.settings) as (_, url):
        found = team.api().get(f"{url}/api/team/search?q=currency and prices").json()
    assert [each["id"] for each in found["lessons"]] == ["shop:AGENTS.md#money"]
    team.api("admin").delete("/api/team/projects/shop/published").raise_for_status()
    assert not stored(team, vectors)
