import os
import shutil
import sys

import pytest

from hardwon.core.errors import HardwonError
from hardwon.core.guard import Guard
from hardwon.guards.test_guards import outcome_of_test, prove_on_fix
from hardwon.sync.run import open_workspace
from hardwon.system.git.commits import read_commit
from tests.support import IN_AN_AGENT, Agent, Repo

TARGET = "tests/test_pay.py::test_cents"
TEST = "import pay\n\ndef test_cents():\n    assert pay.cents(1.15) == 115\n"
RIGHT, WRONG = "def cents(x):\n    return round(x * 100)\n", "def cents(x):\n    return int(x * 100)\n"


def configure(repo, command=f"{sys.executable} -B -m pytest -q -p no:cacheprovider {{test}}", more=""):
    repo.write(".hardwon/config.toml", f"[test]\ncommand = '''{command}'''\n{more}")


@pytest.fixture
def checked_by(repo, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    configure(repo)
    repo.write("AGENTS.md", f"## Cents\nRound, never truncate.\n\nChecked by: `{TARGET}`\n")
    repo.write("tests/test_pay.py", TEST)
    repo.write("pay.py", RIGHT)
    repo.commit()
    repo.write("pay.py", WRONG)


def test_a_test_runs_only_once_a_person_has_trusted_it_on_this_device(repo, checked_by):
    assert "hardwon trust" in repo.json("check")["unchecked"][0]["cause"]
    repo.run("trust", env=IN_AN_AGENT, status=2)
    repo.run("check", "--trust", env=IN_AN_AGENT, status=2)
    (request,) = repo.json("review")["items"]
    assert TARGET in request["title"]

    repo.run("review", "admit", request["id"])

    assert repo.json("check", "--fail-on", "warn", status=1)["hits"][0]["lesson"] == "AGENTS.md#cents"
    copy = Repo(shutil.copytree(repo.root, repo.root.with_name("copy")), repo.env)
    assert copy.json("check")["unchecked"]
    configure(repo, "touch ran")
    assert repo.json("check")["unchecked"] and not (repo.root / "ran").exists()


def test_a_crash_is_no_hit_and_no_pass(repo, checked_by):
    repo.write("pay.py", "def cents(x):\n    return x.missing\n")
    found = repo.json("check", "--trust")
    assert (found["hits"], "crashed" in found["unchecked"][0]["cause"]) == ([], True)


def test_a_test_that_runs_too_long_ends_with_all_that_it_started(repo, checked_by):
    os.mkfifo(repo.root / ".git/alive")
    alive = os.open(repo.root / ".git/alive", os.O_RDONLY | os.O_NONBLOCK)
    configure(repo, "sh -c 'sleep 600 > .git/alive & wait'", "timeout_seconds = 0.5")
    assert "out of time" in repo.json("check", "--trust")["unchecked"][0]["cause"]
    os.set_blocking(alive, True)
    assert os.read(alive, 1) == b""  # Only once no process holds the other end.


def test_a_failing_test_sends_the_agent_back_at_its_stop(repo, checked_by):
    repo.git("checkout", "pay.py")
    repo.run("trust")
    agent = Agent(repo)
    agent.start()
    agent.write("pay.py", WRONG)
    assert TARGET in agent.send("Stop")["reason"]


@pytest.mark.parametrize(
    ("before", "after", "refusal"),
    [
        (WRONG, RIGHT, None),
        (RIGHT, RIGHT + "\n", "also passes"),
        ("", RIGHT, "crash proves nothing"),
        (RIGHT, WRONG, "does not pass"),
    ],
)
def test_the_proof_is_an_assertion_that_fails_before_and_passes_after(repo, before, after, refusal):
    configure(repo)
    repo.write("pay.py", before)
    repo.commit()
    repo.write("pay.py", after)
    repo.write("tests/test_pay.py", TEST)
    commit = read_commit(str(repo.root), repo.commit("Round cents"))
    repo.run("trust")
    files = repo.snapshot()
    try:
        prove_on_fix(open_workspace(str(repo.root)), commit, Guard("test", TARGET))
        problem = "proved"
    except HardwonError as error:
        problem = error.problem
    assert (refusal or "proved") in problem
    assert (repo.snapshot(), repo.git("status", "--porcelain")) == (files, "")


def test_learn_proves_a_test_and_once_admitted_it_catches_the_repeat(repo, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    configure(repo)
    repo.git("remote", "add", "origin", "../pay.git")
    repo.write("pay.py", WRONG)
    repo.commit()
    repo.write("pay.py", RIGHT)
    repo.write("tests/test_pay.py", TEST)
    learn = ("learn", repo.commit("Round cents"), "--guard-test", TARGET)
    assert "hardwon trust" in repo.run(*learn, status=2).stderr
    assert repo.ids("list") == []
    repo.run("trust")

    learned = repo.json(*learn)

    assert f"When: changing what `{TARGET}` checks." in learned["text"]
    assert "fails an assertion before the fix" in learned["candidates"][0]["proof"]["summary"]
    repo.run("review", "admit", learned["id"])
    repo.write("pay.py", WRONG)
    assert repo.json("check", "--trust", "--fail-on", "warn", status=1)["hits"][0]["lesson"] == learned["id"]


def test_a_change_that_only_deletes_runs_the_test_too(repo, checked_by):
    repo.git("rm", "-f", "pay.py")
    assert "crashed" in repo.json("check", "--staged", "--trust")["unchecked"][0]["cause"]


@pytest.mark.parametrize("path", ["tests/test_pay.py", ".hardwon/config.toml"])
def test_taking_away_the_test_or_its_command_is_a_weakening(repo, checked_by, path):
    repo.git("checkout", "pay.py")
    repo.git("rm", path)
    assert [each["path"] for each in repo.json("check", "--staged", status=1)["weakened"]] == [path]
    repo.commit()
    repo.run("check", "--base", "HEAD~1", "--fail-on", "block", status=1)
    repo.write("AGENTS.md", "## Cents\nRound, never truncate.\n")
    repo.run("check", "--base", "HEAD~1")


@pytest.mark.parametrize("target", ["--collect-only", "/etc/passwd", "../x.py"])
def test_a_target_is_a_path_in_the_repository(repo, target):
    assert "no test of this repository" in repo.run("add", "Text.", f"--guard-test={target}", status=2).stderr


@pytest.mark.parametrize(
    ("status", "output", "outcome"),
    [
        (1, "--- FAIL: TestCents (0.00s)\n    pay_test.go:9: got 114\nFAIL", "failed"),
        (1, "--- FAIL: TestCents (0.00s)\npanic: runtime error", "crashed"),
        (0, "ok  \tpay\t0.002s [no tests to run]", "crashed"),
        (1, "    expect(received).toBe(expected)\n    Expected: 115", "failed"),
        (1, "    TypeError: cents is not a function\n    > 3 | expect(cents(1)).toBe(1)", "crashed"),
        (101, "assertion `left == right` failed", "failed"),
        (-11, "AssertionError", "crashed"),
    ],
)
def test_other_runners_assertions_are_told_from_crashes(status, output, outcome):
    assert outcome_of_test(status, output) == outcome
