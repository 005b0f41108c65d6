from dataclasses import replace

import sqlalchemy as sa

from hardwon.server.tables import all_tables
from tests.team_support import running
from tests.web.shown_forms import form_on, words


def test_a_project_from_its_first_read_to_its_deletion(team, repo):
    repo.write("AGENTS.md", "# Blog\n\nEscape every title.\n")
    commit = repo.commit()
    with running(replace(team.node.settings, git_remotes=(str(repo.root),))) as (_, team.url):
        admin, address = team.browser("admin"), "/project?project=blog"

        def press(action, **typed):
            return admin.post(action, data=form_on(admin, address, action) | typed)

        new = {"name": "blog", "repository": str(repo.root), "branch": "mian"}
        assert admin.post("/projects/new", data=new | {"branch": "-x"}).status_code == 400
        assert admin.post("/projects/new", data=new).headers["Location"] == address
        press("/projects/index")
        assert "It failed" in words(admin.get(address))
        press("/projects/attach", branch="main")
        press("/projects/index")
        assert f"Read {commit[:10]}" in words(admin.get(address))
        assert f"main {commit[:10]} read" in words(admin.get("/projects"))
        assert press("/projects/unpublish", name="shop").status_code == 400
        assert "Escape every title" in admin.get("/api/lessons?project=blog").text
        press("/projects/unpublish", name="blog")
        assert admin.get("/api/lessons?project=blog").json()["lessons"] == []

        press("/projects/index")
        blog = admin.get("/api/team/projects/blog").json()["id"]
        limited = team.browser("member", projects=[blog])
        admin.post("/api/lessons?project=shop", json={"text": "The shop's own."})
        assert press("/projects/delete", name="blog").headers["Location"] == "/projects"
        assert "No project that you can see" in words(limited.get("/projects"))
        assert "The shop's own." in admin.get("/api/lessons").text
        assert "project.delete blog deleted" in words(admin.get("/audit-log?action=project"))
    with team.node.database.reading() as db:
        rows = {name: str(db.execute(sa.select(it)).all()) for name, it in all_tables().tables.items()}
    assert [name for name, text in rows.items() if blog in text or "Escape every" in text] == ["audit_log"]
