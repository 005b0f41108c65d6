import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.guards.commands import matching, spelled
from tests.support import Agent

FORCE = r"git push .*--force( |$)"
GUARD = ("--guard-command", FORCE, "--bad", "git push --force", "--good", "git push --force-with-lease")


@pytest.mark.parametrize(
    ("line", "fires"),
    [
        ("git  push origin main --force", True),
        ("make test && /usr/bin/git push --force | tee log", True),
        ("bash -c 'cd app; git push --force'", True),
        ("echo $(sudo GIT_TRACE=1 git push '--force')", True),
        ("echo 'git push --force'", False),
        ("git push -o 'never use --force' origin", False),
        ("cat <<EOF\ngit push --force\nEOF", False),
        ("git push origin; npm install --force", False),
        ("ls # git push --force", False),
    ],
)
def test_a_command_guard_sees_what_would_run_and_no_quoted_text(line, fires):
    assert bool(matching(FORCE, spelled(line))) == fires


@given(st.text().filter(lambda text: "'" not in text))
def test_nothing_inside_quotes_is_a_command(text):
    assert not matching(FORCE, spelled(f"echo '{text} git push --force'"))


def test_a_command_is_denied_and_an_agents_waiver_waits(repo):
    lesson = repo.admit("Never force a push.", *GUARD, "--mode", "block")
    agent = Agent(repo)
    assert "Never force a push." in agent.tries("Bash", command="git push --force")[0]
    assert agent.tries("Bash", command="git push") == (None, None)
    clean, denied = repo.json("receipt", "list", "--kind", "guard-ran")["receipts"]
    assert (clean["lesson"], denied["lesson"], denied["denied"]) == (None, lesson, True)

    waived = f"git push --force # hardwon: allow {lesson} my own fork"
    assert agent.tries("Bash", command=waived)[0]
    repo.run("review", "admit", repo.json("review")["items"][0]["id"])
    assert agent.tries("Bash", command=waived) == (None, None)


def test_a_command_guard_with_paths_applies_where_the_command_runs_or_points(repo):
    repo.write("web/package.json", "{}")
    repo.admit("Use pnpm.", "--guard-command", "npm ", "--bad", "npm i", "--good", "pnpm i", "--path", "web")
    agent = Agent(repo)
    assert agent.tries("Bash", command="npm install") == (None, None)
    assert "Use pnpm." in agent.tries("Bash", command="cd web && npm install")[1]
