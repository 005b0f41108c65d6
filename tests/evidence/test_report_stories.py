"""What happens to a guard after it is admitted, from the agent's edit to the report."""

import json
import os

import pytest

from hardwon.store.layout import find_layout
from hardwon.store.spool import events
from tests.evidence.histories import (
    BAD,
    GOOD,
    SLY,
    attempt,
    blocking_lesson,
    hook_in_this_process,
    outcomes,
    started,
    summary,
)
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Repo


@pytest.fixture(autouse=True)
def _quick_hook(repo):
    repo.hook = hook_in_this_process


@pytest.fixture
def lesson(repo):
    return blocking_lesson(repo)


def row_of(repo, lesson):
    return next(row for row in repo.json("report")["lessons"] if row["lesson"] == lesson)


def test_a_learned_guard_that_the_hook_was_off_for_comes_back_through_the_inbox(repo):
    repo.run("init", "--agent", "claude-code")
    repo.write("src/a.py", f"import requests\n{BAD}")
    repo.commit()
    repo.write("src/a.py", f"import requests\n{GOOD}")
    lesson = repo.json("learn", repo.commit("Fix a hang"))["id"]
    repo.run("review", "admit", lesson)
    repo.commit()
    repo.run("case", "resolve", repo.json("show", lesson)["case"])
    attempt(repo, "warned", ("src/b.py", BAD), ("src/b.py", GOOD))
    repo.write("src/off.py", BAD)
    repo.commit()

    printed = repo.run("report").stdout
    assert "1 of 1 caught" in printed and "In no rate: 1 that got through unchecked" in printed
    [waiting] = [line for line in repo.run("review").stdout.splitlines() if "recurrence" in line]
    assert "src/off.py" in waiting and row_of(repo, lesson)["came_back"] == 0
    repo.run("review", "admit", waiting.split()[0])
    assert row_of(repo, lesson)["came_back"] == 1


def test_a_sarif_finding_of_the_case_is_a_miss_of_the_attempt_that_wrote_the_line(repo, tmp_path):
    repo.run("init", "--agent", "claude-code")
    sarif = tmp_path / "lint.sarif"

    def lint(path):
        place = {"physicalLocation": {"artifactLocation": {"uri": path}, "region": {"startLine": 1}}}
        results = [{"ruleId": "S113", "message": {"text": "No timeout"}, "locations": [place]}]
        run = {"tool": {"driver": {"name": "ruff"}}, "results": results}
        sarif.write_text(json.dumps({"version": "2.1.0", "runs": [run]}))
        repo.run("case", "sighting", "import", sarif)

    repo.write("src/old.py", SLY)
    lint("src/old.py")
    [seen] = repo.json("case", "sighting", "list")["sightings"]
    case = repo.json("case", "open", "It hung", "--signature", f"{seen['type']}:{seen['target']}")["id"]
    repo.run("case", "cause", case, "No timeout.", "--confirm")
    repo.run("case", "remedy", case, "Give one.", "--verify")
    lesson = repo.json("case", "draft", case, *TIMEOUT_GUARD)["id"]
    repo.run("review", "admit", lesson)
    attempt(repo, "writer", ("src/a.py", SLY))
    lint("src/a.py")
    assert outcomes(repo, lesson) == {"writer": "ran-missed"}
    assert repo.json("report")["untraced"] == []


def test_a_fix_is_a_miss_of_an_older_guard_once_a_person_says_that_it_is_the_same_defect(repo, lesson):
    attempt(repo, "writer", ("src/a.py", SLY))
    repo.commit()
    repo.write("src/a.py", "requests.get(url, verify=False, timeout=5)\n")
    fix = repo.commit("Fix a hang")
    repo.run("learn", fix)
    assert outcomes(repo, lesson) == {"writer": "not-applicable"}
    place = ("--path", "src/a.py", "--line", 1, "--commit", f"{fix}^")
    repo.run("case", "sighting", "add", "--signature", f"guard:{lesson}", *place)
    assert outcomes(repo, lesson) == {"writer": "ran-missed"}


def test_a_guard_that_agents_keep_waiving_is_pointed_out(repo):
    lesson = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "src")
    for name in "abc":
        assert "often waived" not in row_of(repo, lesson)["retire"]
        attempt(repo, name, (f"src/{name}.py", f"requests.get(url)  # hardwon: allow {lesson} local\n"))
    assert row_of(repo, lesson)["retire"] == {"often waived": "in 3 of the 3 attempts where it fired"}


def test_a_command_is_an_opportunity_only_for_the_guards_of_its_place(repo):
    guard = ("--guard-command", "pip install", "--bad", "pip install x", "--good", "uv add x")
    api, web = (repo.admit(f"Use uv in {area}.", *guard, "--path", area) for area in ("api", "web"))
    repo.write("api/main.py", "")
    agent = started(repo, "one")
    agent.tries("Bash", command="cat api/main.py notes/private.txt")
    agent.send("Stop")
    assert (outcomes(repo, api), outcomes(repo, web)) == ({"one": "not-applicable"}, {})
    [ran] = repo.json("receipt", "list", "--kind", "guard-ran")["receipts"]
    assert ran["places"] == ["api/main.py"]


def test_the_repo_map_is_not_said_to_be_gone(repo, lesson):
    events.record(find_layout(str(repo.root)), "one", "delivered", lesson="repo-map", version="1", tokens=9)
    printed = repo.run("report").stdout
    assert "generated map" in printed and "no longer here" not in printed


def test_a_shallow_clone_blames_its_oldest_commit_for_nothing(repo, lesson, tmp_path):
    repo.write("src/old.py", BAD)
    repo.commit()
    repo.git("clone", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone", repo.env)
    assert clone.json("report")["unchecked"] == []
    clone.write("src/new.py", BAD)
    clone.git("add", "-A")
    clone.git("-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "More")
    assert [each["path"] for each in clone.json("report")["unchecked"]] == ["src/new.py"]

    clone.git("fetch", "--unshallow")
    assert sorted(each["path"] for each in clone.json("report")["unchecked"]) == ["src/new.py", "src/old.py"]


@pytest.mark.parametrize("news", [False, True])
def test_stores_that_cannot_be_written_give_the_same_cells(repo, lesson, monkeypatch, news):
    attempt(repo, "one", ("src/a.py", BAD))
    if not news:
        repo.run("report")
    stores = repo.root / ".git/hardwon"
    before = {file: file.read_bytes() for file in stores.glob("*.db")}
    monkeypatch.setattr(os, "access", lambda path, mode: not str(path).startswith(str(stores)))  # Root too.
    assert summary(repo.json("report")["cells"]) == {(lesson, "test-model"): (1, 1, 0, "inconclusive")}
    assert {file: file.read_bytes() for file in stores.glob("*.db")} == before
