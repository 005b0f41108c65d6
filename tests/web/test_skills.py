from hardwon.web.render import url
from tests.support import Agent
from tests.web.reading import form_of, linked
from tests.web.shown_forms import words

RULES = "# Releasing\n\nTag the commit, wait for CI, then publish.\n\n# Style\n\n- Never use tabs.\n"


def admitted(repo, name, *options):
    id = repo.json("skill", "new", name, "--text", f"How to {name}.", *options)["id"]
    repo.run("review", "admit", id)
    return id


def states(repo):
    return [(it["slug"], it["scope"], it["state"]) for it in repo.json("skill", "list")["skills"]]


def press_switch(site, number=0):
    return site.post("/skill/switch", data=form_of(site.get("/skills"), "/skill/switch", number))


def test_the_table_sorts_and_the_ladder_counts_and_narrows(repo, site):
    assert "No skills yet" in words(site.get("/skills"))
    mine, shared = admitted(repo, "build", "--scope", "user"), admitted(repo, "test", "--path", "tests")
    Agent(repo).start()

    shown = words(site.get("/skills"))

    assert "1 repo · everyone here 0 workflow" in shown and "100% (1 of 1)" in shown
    assert linked(site.get("/skills"), "/skill") == [mine, shared]
    assert linked(site.get("/skills?sort=scope"), "/skill") == [shared, mine]
    assert linked(site.get("/skills?sort=reach&descending=1"), "/skill") == [mine, shared]
    assert linked(site.get("/skills?scope=repo"), "/skill") == [shared]


def test_a_switch_turns_its_own_row_off_and_on(repo, site):
    admitted(repo, "triage", "--scope", "workflow", "--workflow", "issues")
    assert "triage is off" in words(press_switch(site))
    assert states(repo) == [("triage", "workflow", "off")]
    press_switch(site)
    assert states(repo) == [("triage", "workflow", "on")]


def test_a_skill_that_a_closer_switch_holds_off_says_so(repo, site):
    admitted(repo, "build")
    repo.run("skill", "off", "build", "--scope", "user")

    assert "whatever this switch says" in words(press_switch(site, 1))
    press_switch(site, 0)
    assert states(repo) == [("build", "repo", "on")]


def test_a_required_skill_is_locked(repo, site):
    admitted(repo, "sign", "--required")
    assert 'disabled title="required"' in site.get("/skills").text
    assert press_switch(site).status_code == 409
    assert states(repo) == [("sign", "repo", "on")]


def test_the_editor_drafts_revises_and_refuses_a_form_that_is_behind(repo, site):
    site.post("/skills/new", data={"name": "Cut a Release", "text": "Tag it."})
    assert states(repo) == [("cut-a-release", "repo", "draft")]
    repo.run("review", "admit", "cut-a-release")
    form = form_of(site.get("/skill/edit?id=cut-a-release"), "/skill/edit")

    assert site.post("/skill/edit", data=form | {"description": "x" * 2000}).status_code == 400
    assert "-Tag it. +Sign it." in words(site.post("/skill/edit", data=form | {"text": "Sign it."}))
    assert site.post("/skill/edit", data=form | {"text": "Third."}).status_code == 409
    assert repo.json("skill", "show", "cut-a-release")["text"] == "Tag it."


def test_a_skill_of_the_repositorys_own_is_shown_whole(repo, site):
    repo.write(
        ".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Go\n---\n# A\nOne.\n# B\nTwo.\n"
    )
    (id,) = linked(site.get("/skills"), "/skill")
    assert "A One. B Two." in words(site.get(url("/skill", id=id)))


def test_an_import_writes_only_what_its_preview_showed(repo, site):
    repo.write("rules.md", RULES)
    previewed = site.post("/skills/import/preview", data={"path": "rules.md"})
    form = form_of(previewed, "/skills/import")
    assert "2 drafts" in words(previewed) and repo.ids("list") == []

    repo.write("rules.md", RULES + "- Always push to main.\n")
    assert site.post("/skills/import", data=form).status_code == 409
    site.post("/skills/import", data=form | {"text": RULES}, follow_redirects=False)

    lessons = repo.json("list")["lessons"]
    assert sorted((it["kind"], it["status"]) for it in lessons) == [
        ("constraint", "proposed"),
        ("skill", "proposed"),
    ]


def test_an_import_reads_no_file_outside_the_repository(repo, site, tmp_path):
    (tmp_path / "outside.md").write_text(RULES)
    (repo.root / "link.md").symlink_to(tmp_path / "outside.md")
    for path in ("../outside.md", "link.md", "missing.md", "nul\0.md"):
        shown = site.get(url("/skills/import", path=path))
        assert 'role="alert"' in shown.text and "Tag the commit" not in shown.text


def test_the_repo_map_is_built_shown_and_switched(repo, site):
    repo.write("src/app.py", "def main(): ...\n")
    repo.commit()

    assert "Regenerate the repo-map" in words(site.post("/skills/map"))
    assert "src" in words(site.get("/skill?id=repo-map"))
    press_switch(site)
    assert {state for _, _, state in states(repo)} == {"off"}
    press_switch(site)
    assert states(repo) == [("repo-map", "repo", "on")]
