"""Without the `embeddings` extra, hardwon does everything but search by meaning."""

import subprocess
import sys

import pytest

from hardwon.mcp.calls import call
from hardwon.server.jobs.embed import JOB
from hardwon.server.settings import Settings
from tests.server.test_push import RULES, payload
from tests.support import IN_AN_AGENT
from tests.team_support import Team, running
from tests.web.conftest import open_site, site  # noqa: F401

LIBRARIES = ["huggingface_hub", "numpy", "onnxruntime", "tokenizers"]
ADVICE = "[embeddings]"
TEXT = "Freeze the clock in tests."


@pytest.fixture
def lesson(repo, monkeypatch):
    monkeypatch.delenv("HARDWON_EMBEDDINGS")
    monkeypatch.delitem(sys.modules, "hardwon.search.model", raising=False)
    for name in LIBRARIES:
        monkeypatch.setitem(sys.modules, name, None)
    repo.write("AGENTS.md", "# Money\n\nRound in `src/gone.py`.\n")
    repo.write("docs/time.md", "# Time\n\nThe clock is read in one place.\n")
    repo.commit()
    return repo.admit(TEXT)


def test_only_the_model_itself_needs_the_libraries():
    program = f"""
import importlib, pkgutil, sys, hardwon
sys.modules.update(dict.fromkeys({LIBRARIES}))
for module in pkgutil.walk_packages(hardwon.__path__, "hardwon."):
    if not module.name.endswith(("__main__", "migrations.env")):  # Importing these runs them.
        try:
            importlib.import_module(module.name)
        except ImportError:
            print(module.name)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["hardwon.search.model"], done.stderr


def test_a_search_goes_by_words_and_tells_the_person_once_how_to_add_it(repo, lesson):
    by_agent = repo.run("search", "clock", env=IN_AN_AGENT)
    first, second = repo.run("search", "clock"), repo.run("search", "clock")
    assert lesson in first.stdout
    assert ADVICE not in first.stdout
    assert [each.stderr.count(ADVICE) for each in (by_agent, first, second)] == [0, 1, 0]
    for_programs = repo.json("search", "clock")
    assert (for_programs["by_meaning"], ADVICE in for_programs["notice"]) == (False, True)
    assert ADVICE in repo.run("sync", "--embed").stderr


def test_the_other_commands_neither_need_nor_name_it(repo, lesson):
    again = repo.run("add", "Freeze the clock in the tests.")
    assert lesson in again.output
    assert "docs/time.md" in repo.run("ask", "Where is the clock read?").stdout
    for command in ("audit", "review", "library", "status", "doctor", "learn --rules"):
        assert ADVICE not in repo.run(*command.split()).output


def test_an_agent_finds_by_words_and_is_not_told_to_install(repo, lesson):
    text, is_error = call(str(repo.root), "search", {"query": "clock"}, {})
    assert (lesson in text, ADVICE in text, is_error) == (True, False, False)


def test_the_pages_search_by_words_and_say_how_to_add_it(lesson, site):  # noqa: F811
    page = site.get("/lessons", params={"q": "clock", "meaning": 1}).text
    assert lesson in page
    assert ADVICE in page


def test_a_server_searches_by_words_and_has_no_job_that_fails(repo, lesson, tmp_path):
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        team = Team(node, url)
        team.api().post("/api/team/projects/shop/push", json=payload({"AGENTS.md": RULES})).raise_for_status()
        found = team.api().get("/api/team/search", params={"q": "cents"}).json()
    assert ([each["id"] for each in found["lessons"]], found["by_meaning"]) == (
        ["shop:AGENTS.md#money"],
        False,
    )
    assert not JOB.is_on()
