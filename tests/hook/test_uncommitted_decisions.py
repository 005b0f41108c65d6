"""What a person decided and has not committed stays in force, whatever an agent's command does to the tree."""

import subprocess

import pytest

from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent

BAD = "requests.get(url)\n"


@pytest.fixture
def lesson(agent, repo):
    repo.commit()
    repo.run("profile", "protect", "db/**")
    return repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")


def shell(repo, line):
    return subprocess.run(["bash", "-c", line], cwd=repo.root, env=repo.env, capture_output=True, text=True)


def runs(agent, line, *, ends=True):
    assert agent.tries("Bash", command=line)[0] is None
    done = shell(agent.repo, line)
    assert done.returncode == 0, done.stderr
    return agent.told("PostToolUse", tool_name="Bash", tool_input={"command": line}) if ends else ""


def in_force(agent):
    """The guard, and the protection."""
    tried = (("a.py", BAD), ("db/1.sql", ""))
    return tuple(bool(agent.tries("Write", file_path=path, content=text)[0]) for path, text in tried)


@pytest.mark.parametrize(
    "line",
    [
        "git clean -fdx && git checkout .",
        "git stash --all",
        "git add -A && git reset --hard",
        "git -c alias.tidy='!git restore . && git clean -fd' tidy",
        "git add -A && git commit -qm Try && git reset --hard HEAD~1",
    ],
)
def test_they_are_put_back_however_they_went(agent, repo, lesson, line):
    before = repo.snapshot()
    repo.write("scratch.txt", "")
    assert "put back" in runs(agent, line)
    assert repo.snapshot() == before
    assert in_force(agent) == (True, True)


def test_an_interrupted_command_and_a_repository_that_never_committed_its_settings(agent, repo):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    runs(agent, "git clean -fdx", ends=False)
    assert in_force(agent) == (True, False)
    assert "hardwon-hook" in (repo.root / ".claude/settings.json").read_text()


@pytest.mark.parametrize("line", ["git stash -u", "git stash", "git add -A && git stash"])
@pytest.mark.parametrize("with_work", [True, False])
def test_the_agents_stash_can_still_be_popped(agent, repo, lesson, line, with_work):
    if with_work:
        repo.write("pay/refund.py", "LIMIT = 2\n")
        repo.write("new.txt", "New.\n")
    before = repo.snapshot()
    runs(agent, line)
    assert in_force(agent) == (True, True)
    repo.git("stash", "pop", "--index")
    assert (repo.snapshot(), repo.git("stash", "list")) == (before, "")


def test_another_attempt_does_not_get_in_the_way_of_a_command_that_is_running(agent, repo, lesson):
    runs(agent, "git stash -u", ends=False)
    Agent(repo, "another").read("AGENTS.md")
    assert repo.git("status", "--porcelain") == ""


def test_another_commits_settings_stay_and_gain_the_protection(agent, repo, lesson):
    settings = (repo.root / ".hardwon/config.toml").read_text()
    repo.git("checkout", "-b", "theirs")
    repo.write(".hardwon/config.toml", "[deliver]\nprompt_lessons = 1\n")
    repo.git("commit", "-am", "Theirs")
    repo.git("checkout", "main")
    repo.write(".hardwon/config.toml", settings)
    runs(agent, "git reset --hard theirs")
    assert in_force(agent) == (True, True)
    assert "prompt_lessons = 1" in (repo.root / ".hardwon/config.toml").read_text()


def test_what_is_committed_leaves_with_its_branch(agent, repo, lesson):
    runs(agent, "git checkout -qb topic && git add -A && git commit -qm Keep && git checkout -q main")
    assert repo.git("status", "--porcelain") == ""
    runs(agent, "git checkout topic")
    assert in_force(agent) == (True, True)


def test_a_person_may_still_undo_them(agent, repo, lesson):
    assert agent.tries("Bash", command="sleep 1")[0] is None
    repo.run("profile", "unprotect", "db/**")  # While the command runs.
    agent.send("PostToolUse", tool_name="Bash", tool_input={"command": "sleep 1"})
    assert in_force(agent) == (True, False)
    repo.git("clean", "-fd")
    runs(agent, "ls")
    assert in_force(agent) == (False, False)


def test_admitting_says_to_commit_only_what_a_commit_can_hold(repo):
    own = repo.json("add", "Answer briefly.", "--scope", "user")["id"]
    assert "Commit" not in repo.run("review", "admit", own).stdout
    assert "Commit .hardwon/" in repo.run("review", "admit", repo.json("add", "Use UTC.")["id"]).stdout
