import json
import time

import pytest

from hardwon.core.text import tokens
from hardwon.playbooks.profile import repo_map
from hardwon.store.layout import find_layout
from tests.support import IN_AN_AGENT, Agent

PROJECTS = {
    "python": (
        {
            "pyproject.toml": '\ufeff[project]\r\nrequires-python = ">=3.11"\r\n[tool.ruff]\r\n[tool.pytest]\r\n',
            "Makefile": "test := no\nlint format: deps\n\truff check\n",
            "a.py": "",
            "vendor/b.go": "",
        },
        [
            ("Python", "1 file, 100%", "a.py"),
            ("python", ">=3.11", "pyproject.toml"),
            ("test", "pytest", "pyproject.toml"),
            ("lint", "make lint", "Makefile"),
            ("format", "make format", "Makefile"),
            ("lint", "ruff", "pyproject.toml"),
        ],
    ),
    "node in a folder": (
        {
            "web/package.json": '{"scripts": {"build": "tsc", "test": "echo no test specified"}, "prettier": {}}',
            "web/yarn.lock": "",
            "web/.nvmrc": "22\n",
            "examples/go.mod": "go 1.22\n",
        },
        [
            ("node", "22", "web/.nvmrc"),
            ("build", "cd web && yarn run build", "web/package.json"),
            ("format", "prettier", "web/package.json"),
        ],
    ),
    "java": (
        {"pom.xml": "<project><java.version>21</java.version></project>", "mvnw": ""},
        [
            ("java", "21", "pom.xml"),
            ("build", "./mvnw package", "pom.xml"),
            ("test", "./mvnw test", "pom.xml"),
        ],
    ),
    "odd manifests": (
        {"package.json": '{"scripts": 3, "engines": [], "bin": 4}', "pyproject.toml": "tool = 1"},
        [],
    ),
}


@pytest.mark.parametrize("project", PROJECTS)
def test_the_scan_names_the_file_that_shows_each_thing(repo, project):
    written, expected = PROJECTS[project]
    for path, text in written.items():
        repo.write(path, text)
    assert "has not been scanned" in repo.run("profile", "show").stdout
    scanned = repo.json("profile", "scan")
    found = [it for kind in ("languages", "platforms", "commands", "conventions") for it in scanned[kind]]
    assert [(it["name"], it["value"], it["path"]) for it in found] == expected
    assert scanned["repo_map"]["state"] == "built" and repo.json("profile", "show") == scanned


def test_a_broken_manifest_is_named(repo):
    repo.write("package.json", "{")
    assert "package.json was not read" in repo.run("profile", "scan").stderr


@pytest.fixture
def shop(repo):
    repo.write("pyproject.toml", '[project.scripts]\nshop = "shop.cli:main"\n')
    repo.write("shop/money.py", "class Price: ...\ndef total(): ...\ndef round_up(): ...\n")
    repo.write(
        "shop/cart.py", "from shop.money import (\n    Price,\n)\nfrom shop import money\nmoney.total()\n"
    )
    repo.write("shop/cli.py", "from shop import Price\ntotal = 'round_up'\n")
    repo.write("tests/test_money.py", "from shop.money import total\n")
    repo.run("init", "--agent", "claude-code")
    repo.commit()
    return repo


def state(repo):
    return {
        skill["slug"]: skill["state"] for skill in repo.json("skill", "list")["skills"] if skill["generated"]
    }


def age(repo, hours):
    file = repo.root / ".git/hardwon/repo-map.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"built": time.time() - hours * 3600}))


def rebuilt_if_due(repo):
    return repo_map.rebuild(find_layout(str(repo.root)), only_if_due=True)


def test_agents_get_the_map_once_a_person_has_opted_in(shop):
    shop.run("profile", "scan", env=IN_AN_AGENT)
    shop.run("profile", "map", env=IN_AN_AGENT, status=2)
    assert Agent(shop, "early").start() == "" and state(shop) == {} and shop.git("status", "-s") == ""
    shop.run("review", "admit", shop.json("review")["items"][0]["id"])
    told = Agent(shop).start()
    assert "shop/: 3 files, Python" in told and "shop.cli:main" in told
    assert "shop/money.py: Price (2), total (1)\n" in told
    assert shop.git("status", "-s") == "M .hardwon/config.toml"
    assert shop.json("preview")["text"] == told
    assert shop.json("skill", "show", "repo-map")["reach"]["reached"] == 1
    assert "repo-map" in shop.run("receipt", "list").stdout


@pytest.mark.parametrize("scope", [(), ("--scope", "user")])
def test_the_map_is_switched_like_any_skill(shop, scope):
    shop.run("profile", "map")
    assert shop.json("skill", "off", "repo-map", *scope)["state"] == "off"
    shop.run("profile", "scan")
    assert Agent(shop, "one").start() == ""
    assert shop.json("skill", "on", "repo-map")["state"] == "on"
    assert "Main folders" in Agent(shop, "two").start()


def test_a_skill_of_its_name_takes_its_place(shop):
    shop.run("profile", "map")
    assert "skill new" in shop.run("skill", "edit", "repo-map", "--text", "Mine.", status=2).stderr
    shop.run("review", "admit", shop.json("skill", "new", "repo-map", "--text", "All is in shop/.")["id"])
    told = Agent(shop).start()
    assert "All is in shop/." in told and "Main folders" not in told
    assert state(shop) == {"repo-map": "shadowed"}


def test_the_map_takes_no_room_from_what_people_wrote(shop):
    shop.write(".hardwon/config.toml", "[deliver]\nmax_chars = 1000\n")
    shop.run("profile", "map")
    lesson = shop.admit("Keep this. " * 70)
    shown = shop.json("preview")
    assert [(it["id"], it["form"]) for it in shown["selected"]] == [(lesson, "whole")]
    assert [it["id"] for it in shown["trimmed"]] == ["repo-map"]


def test_it_is_pending_until_a_start_has_it_built_beside_the_attempt(shop):
    shop.write(".hardwon/config.toml", "[profile]\nrepo_map = true\n")
    assert state(shop) == {"repo-map": "pending"}
    Agent(shop, "first").start()
    while state(shop) != {"repo-map": "on"}:
        time.sleep(0.05)
    assert "Main folders" in Agent(shop, "second").start()


def test_it_is_rebuilt_when_a_day_old_and_changed_or_on_demand(shop):
    shop.run("profile", "map")
    age(shop, 25)
    assert rebuilt_if_due(shop).is_old
    shop.write("api/views.py", "")
    age(shop, 23)
    assert "api/" not in rebuilt_if_due(shop).text
    age(shop, 25)
    assert "api/" in rebuilt_if_due(shop).text
    shop.write(".git/hardwon/repo-map.md", "Edited.")
    assert "Edited" not in shop.json("profile", "map")["text"]


def test_a_failed_build_shows_its_cause_and_keeps_the_last_map(shop):
    shop.run("profile", "map")
    age(shop, 25)
    index = (shop.root / ".git/index").read_bytes()
    shop.write(".git/index", "damaged")
    rebuilt_if_due(shop)
    shop.write(".git/index", index)
    assert "failed: `git ls-files` failed" in shop.run("profile", "show").stdout
    assert state(shop) == {"repo-map": "failed"}
    assert "Main folders" in shop.json("preview")["text"]
    assert rebuilt_if_due(shop).state == "built"


def test_it_keeps_to_its_tokens_whatever_the_names(repo):
    for number in range(40):
        folder = f"{'目' * 60}{number}"
        repo.write(f"{folder}/part{number}.py", f"class Part{number}: ...\nfrom a import Part{number + 1}\n")
    repo.write("long.py", "import " + "a." * 400_000)
    text = repo.json("profile", "map")["text"]
    assert 1000 < tokens(text) <= 1500 and "Main folders" in text and "Part1" in text
