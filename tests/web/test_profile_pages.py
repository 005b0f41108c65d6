from tests.support import Agent
from tests.web.shown_forms import form_on, words

RECIPE = "/profile/recipe"


def save(site, text):
    return site.post(RECIPE, data=form_on(site, RECIPE, RECIPE) | {"text": text})


def test_a_scan_shows_each_finding_with_its_file(repo, site):
    repo.write("package.json", '{"scripts": {"test": "vitest"}, "engines": {"node": ">=20"}}')
    assert "Not scanned yet" in words(site.get("/profile"))

    said = words(site.post("/profile/scan"))

    [command] = [it for it in repo.json("profile", "show")["commands"] if it["name"] == "test"]
    assert f"test {command['value']} package.json" in said


def test_paths_are_protected_and_lifted_as_the_command_sees_them(repo, site):
    repo.write("db/1.sql", "")
    assert "db/** 1 file" in words(site.post("/profile/protect", data={"glob": " db/** "}))
    assert repo.json("profile", "show")["protected"] == [{"glob": "db/**", "files": 1}]
    assert site.post("/profile/protect", data={"glob": "../out"}).status_code == 400

    site.post("/profile/unprotect", data=form_on(site, "/profile", "/profile/unprotect"))

    assert repo.json("profile", "show")["protected"] == []


def test_each_save_is_a_version_and_an_old_one_can_come_back(repo, site):
    save(site, "make a\r\n")
    assert "-make a +make b" in words(save(site, "make b"))
    assert "already says that" in words(save(site, "make b"))

    site.post(RECIPE, data=form_on(site, f"{RECIPE}?version=1", RECIPE))

    assert [it["text"] for it in repo.json("profile", "recipe")["versions"]] == ["make a", "make b", "make a"]
    assert site.get(f"{RECIPE}?version=0").status_code == 404


def test_neither_a_save_nor_trust_covers_a_recipe_that_was_not_shown(repo, site):
    save(site, "make a")
    editor, trust = form_on(site, RECIPE, RECIPE), form_on(site, RECIPE, "/profile/trust")
    repo.run("profile", "recipe", "--file", "-", input="make other")

    assert site.post(RECIPE, data=editor).status_code == 409
    assert site.post("/profile/trust", data=trust).status_code == 409
    assert repo.json("profile", "show")["recipe"]["trusted"] is False

    site.post("/profile/trust", data=form_on(site, RECIPE, "/profile/trust"))
    recipe = repo.json("profile", "show")["recipe"]
    assert (recipe["text"], recipe["trusted"]) == ("make other", True)


def test_a_damaged_recipe_does_not_look_like_none(repo, site):
    repo.write(".hardwon/recipe/a.json", "{")
    shown = site.get(RECIPE)
    assert shown.status_code == 500 and "is damaged" in shown.text


def test_for_an_agent_the_controls_are_off_and_nothing_is_trusted(repo, site, open_site, monkeypatch):
    save(site, "make a")
    form = form_on(site, RECIPE, "/profile/trust")
    monkeypatch.setenv("CLAUDECODE", "1")
    agent, access = open_site()
    agent.headers["Authorization"] = f"Bearer {access.api_token}"

    assert 'disabled title="An agent started this page' in agent.get(RECIPE).text
    assert agent.post("/profile/trust", data=form).status_code == 403
    assert repo.json("profile", "show")["recipe"]["trusted"] is False


def test_the_hook_follows_the_page_and_a_repeat_says_that_nothing_changed(repo, site):
    assert "Nothing changed" not in words(site.post("/profile/protect", data={"glob": "db/**"}))
    assert Agent(repo).write("db/1.sql", "x")
    before = repo.snapshot()
    assert "Nothing changed" in words(site.post("/profile/protect", data={"glob": "db/**"}))
    assert repo.snapshot() == before

    site.post("/profile/unprotect", data={"glob": "db/**"})
    assert Agent(repo).write("db/1.sql", "x") is None
