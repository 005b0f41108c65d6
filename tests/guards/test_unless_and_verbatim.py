"""The options that excuse a match, and that show a command guard quoted text."""

import json

import pytest

from hardwon.core.errors import GuardError
from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.guards.active import ActiveGuard
from hardwon.guards.commands import judge_command
from hardwon.guards.judge import judge
from hardwon.guards.proof import activate, prove
from tests.support import Agent, Repo

TODO = Guard("regex", "TODO", bad="# TODO", good="# TODO #12", unless=r"#\d+")
PYTEST = Guard("command", "pytest", bad="pytest", good="pytest -q", unless=r" -q\b|^CI=1 |^uv run ")
TRAILER = Guard(
    "command",
    "git commit .*Signed-off-by",
    bad="git commit -m 'a Signed-off-by: b'",
    good="git commit -m a",
    verbatim=True,
)
TITLE = Guard(
    "command",
    "gh pr create .*--title",
    bad="gh pr create --title 'Add it'",
    good="gh pr create --title 'feat: add it'",
    unless="--title[ =](feat|fix): ",
    verbatim=True,
)
SILENCED = Guard("command", "make .*2>/dev/null", bad="make a 2>/dev/null", good="make a", verbatim=True)
MESSAGE = '"$(cat <<\'EOF\'\nfix: it\'s "done" (at last)\n\nSigned-off-by: b\nEOF\n)"'


def ready(guard: Guard) -> list[ActiveGuard]:
    prove(guard)
    return [activate(Lesson(id="a", text="A rule.", guard=guard))]


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ("", "# TODO #1\n# TODO\n# see #2\n", [2]),
        ("# TODO #1\n", "# TODO\n", [1]),
        ("# TODO\n", "# TODO #1\n", []),
        ("# TODO\n", "# TODO\n# TODO #1\n", []),
        ("# TODO #1\n", "# TODO #1\n# TODO\n", [2]),
    ],
)
def test_unless_excuses_a_match_on_its_own_lines(before: str, after: str, lines: list[int]) -> None:
    assert [hit.line for hit in judge(ready(TODO), "a.py", before, after).hits] == lines


def test_unless_sees_every_line_of_a_long_match() -> None:
    guard = Guard("regex", r"get\([^)]*\)", bad="get(a)", good="get(a, timeout=1)", unless="timeout=")
    hits = judge(ready(guard), "a.py", "", "get(\n a,\n timeout=1,\n)\nget(\n b,\n)\n").hits
    assert [hit.line for hit in hits] == [5]


@pytest.mark.parametrize(
    ("guard", "line", "fires"),
    [
        (TITLE, 'gh pr create --title "$TITLE"', False),
        (TITLE, 'gh pr create --title "$(cat title.txt)"', False),
        (PYTEST, "pytest tests", True),
        (PYTEST, "python -m pytest tests -q", False),
        (PYTEST, "CI=1 pytest", False),
        (PYTEST, "uv run pytest", False),
        (PYTEST, "pytest -q a && pytest b", True),
        (PYTEST, "pytest; grep -q a b", True),
        (PYTEST, "pytest -k 'a -q b'", True),
        (TRAILER, f"git add . && git commit -m {MESSAGE}", True),
        (TRAILER, f'A=$(date) git -C "$(pwd)" commit -m {MESSAGE} --date "$(date)"', True),
        (TRAILER, "git commit -F - <<EOF\na\n\nSigned-off-by: b\nEOF", True),
        (TRAILER, "echo 'Signed-off-by: b' | git commit -F -", True),
        (TRAILER, "bash -c \"git commit -m 'a Signed-off-by: b'\"", True),
        (TRAILER, "git commit -m a && echo 'Signed-off-by: b'", False),
        (TRAILER, "echo 'a\ngit commit -m Signed-off-by'", False),
        (TRAILER, f"git commit -m a; gh pr create --body {MESSAGE}", False),
        (TITLE, 'gh pr create --title "Mend it" --body "fix: it"', True),
        (TITLE, 'gh pr create --title="fix: mend it"', False),
        (TITLE, f'gh pr create --title {MESSAGE} --body "$(echo a)"', False),
        (SILENCED, "make a 2> /dev/null", True),
        (SILENCED, "uv run make a 2>/dev/null", True),
        (SILENCED, "make a >/dev/null", False),
        (SILENCED, "make a; ls 2>/dev/null", False),
    ],
)
def test_what_a_command_guard_sees(guard: Guard, line: str, fires: bool) -> None:
    verdict = judge_command(ready(guard), line, [""])
    assert verdict and not verdict.failed
    assert bool(verdict.hits) == fires


def test_a_hit_holds_no_quoted_text() -> None:
    verdict = judge_command(ready(TRAILER), f"git commit -m 'my own words' -m {MESSAGE} >log", [""])
    assert verdict and [hit.text for hit in verdict.hits] == ["git commit -m … -m $()"]


@pytest.mark.parametrize("guard", [TODO, PYTEST, TITLE])
@pytest.mark.parametrize(("unless", "problem"), [("(?!a)", "pattern of `unless`"), (".", "excuses the bad")])
def test_a_faulty_unless_is_named(guard: Guard, unless: str, problem: str) -> None:
    with pytest.raises(GuardError, match=problem):
        prove(Guard.from_dict(guard.to_dict() | {"unless": unless}))


def admit(repo: Repo, guard: Guard) -> str:
    line = json.dumps({"text": "A rule.", "guard": guard.to_dict() | {"mode": "block"}})
    (id,) = repo.json("import", "-", input=line)["ids"]
    repo.run("review", "admit", id)
    repo.commit()
    return id


def test_the_hook_refuses_a_message_and_stores_none_of_it(repo: Repo) -> None:
    admit(repo, TRAILER)
    agent = Agent(repo, "attempt")
    agent.start()

    assert agent.tries("Bash", command=f"git commit -m 'a zebra crossed' -m {MESSAGE}")[0]
    assert agent.tries("PowerShell", command="git commit -m @'\na zebra\n\nSigned-off-by: b\n'@")[0]
    assert not agent.tries("Bash", command="git commit -m 'a zebra crossed'")[0]
    stored = [path for path in (repo.root / ".git/hardwon").rglob("*") if path.is_file()]
    assert [path for path in stored if b"zebra" in path.read_bytes()] == []


def test_the_hook_check_siblings_and_replay_all_heed_unless(repo: Repo) -> None:
    repo.commit()
    repo.write("excused.py", "# TODO #1\n")
    repo.commit()
    repo.write("plain.py", "# TODO\n")
    repo.commit()
    id = admit(repo, TODO)
    agent = Agent(repo, "attempt")

    assert agent.tries("Write", file_path=str(repo.root / "a.py"), content="# TODO\n")[0]
    assert not agent.tries("Write", file_path=str(repo.root / "a.py"), content="# TODO #2\n")[0]
    for result in (repo.run("check", "--all", status=1), repo.run("show", id), repo.run("replay", id)):
        hits = result.stdout.partition("silent:")[0]  # Near misses follow.
        assert "plain.py" in hits and "excused.py" not in hits
