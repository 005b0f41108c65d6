import pytest

from tests.faults.killing import old_or_new
from tests.faults.test_kills import restorer
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent


@pytest.fixture
def lesson(repo):
    return repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block", "--name", "timeouts", "--required")


def standing(repo):
    return sorted((each["scope"], each["status"]) for each in repo.json("list")["lessons"])


def is_denied(repo):
    return bool(Agent(repo).tries("Write", file_path="a.py", content="requests.get(url)\n")[0])


def test_the_lesson_is_in_force_at_every_step(repo, lesson):
    repo.commit()
    for old, new in (("repo", "user"), ("user", "repo")):
        moved = repo.json("update", lesson, "--scope", new)["id"]
        assert is_denied(repo) and repo.json("show", lesson)["scope"] == old
        repo.run("update", lesson, "--scope", new, status=2)
        repo.run("review", "admit", moved)
        assert is_denied(repo) and repo.json("show", lesson)["status"] == "expired"
        repo.run("check")
        lesson = moved


def test_a_rejected_move_leaves_the_lesson_as_it_was(repo, lesson):
    repo.run("review", "reject", repo.json("update", lesson, "--scope", "user")["id"], "--reason", "No.")
    assert is_denied(repo) and repo.json("show", lesson)["status"] == "admitted"


def test_a_proposal_that_only_claims_to_be_a_move_expires_nothing(repo, lesson):
    repo.write(".hardwon/lessons/abc.md", f'---\nmoved_from: "{lesson}"\n---\nUse UTC.\n')
    repo.run("review", "admit", "abc")
    assert is_denied(repo)


@pytest.mark.fault
def test_a_killed_move_leaves_the_proposal_in_one_scope(repo, monkeypatch):
    monkeypatch.setenv("HARDWON_HOME", str(repo.root / ".git/user"))  # So that it is restored too.
    id = repo.json("add", "Use UTC.")["id"]
    old_or_new(12, restorer(repo), lambda: repo.run("update", id, "--scope", "user"), lambda: standing(repo))


def test_a_users_own_lesson_does_not_keep_the_same_one_out_of_the_repository(repo):
    repo.run("add", "Use UTC.", "--scope", "user")
    repo.run("import", "-", input='{"text": "Use UTC."}\n')
    assert standing(repo) == [("repo", "proposed"), ("user", "proposed")]
