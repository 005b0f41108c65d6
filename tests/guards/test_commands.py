import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.core.guard import Guard
from hardwon.guards.commands import fires, matching, spelled
from tests.support import Agent

FORCE = r"git push .*--force( |$)"
GUARD = ("--guard-command", FORCE, "--bad", "git push --force", "--good", "git push --force-with-lease")


@pytest.mark.parametrize(
    ("line", "expected"),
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
def test_a_command_guard_sees_what_would_run_and_no_quoted_text(line, expected):
    assert bool(matching(FORCE, spelled(line))) == expected


def firing(pattern, lines, bad="", good=""):
    return [line for line in lines if fires(Guard("command", pattern, bad=bad, good=good), line)]


@pytest.mark.parametrize(
    ("pattern", "deeds", "innocent"),
    [
        (
            FORCE,
            ["git -C web -c a=b --no-pager push --force", "git --git-dir .git -p push x --force"],
            ["git -C push status --force", "git -C web log --grep push --force", "git help push --force"],
        ),
        ("git push .*-f", ["git.exe push -f"], ["git -C my-fork push origin"]),
        ("kubectl delete", ["kubectl -n prod delete pod a"], ["kubectl -n delete get pods"]),
        ("npm install -g", ["npm -g install x", "npm --prefix web install -g x"], ["npm -s run install -g"]),
        ("cargo publish", ["cargo +nightly publish"], ["cargo --dry-run publish"]),
        ("make deploy", ["make -j4 -C ops deploy", "make -j 4 deploy"], ["make -C deploy", "make -n deploy"]),
        ("docker compose down", ["docker -H h compose -f a.yml down"], ["docker compose -p down up"]),
        ("git checkout main", ["git -C a checkout main"], ["git checkout -b feature main"]),
        (
            "(?:ship) (?:live|now)",
            ["ship -x live", "ship --env=a live", "ship --env prod live", "ship --verbose live web"],
            ["ship --env live status", "ship -v help live"],
        ),
        ("rm [^-]", ["rm build"], ["rm -i build"]),
    ],
)
def test_options_before_a_subcommand_hide_nothing(pattern, deeds, innocent):
    assert firing(pattern, deeds + innocent) == deeds


def test_a_script_is_judged_however_it_reaches_a_shell():
    deeds = [
        "bash <<'E'\ngit push --force\nE",
        "sudo sh -es one <<-E\n\tgit push --force\n\tE",
        "bash <<< 'git push --force'",
        "echo 'git push --force' | bash -",
        "printf '%s\\n' ls 'git push --force' |\n sh",
        "cat <<'E' | tee log | bash\ngit push --force\nE",
        "bash -c \"$(cat <<'E'\ngit push --force\nE\n)\"",
        "source <(echo git push --force)",
        "cat > go.sh <<'E'\ngit push --force\nE\nbash go.sh",
        "cat <<E\nit's $(git push --force)\nE",
        "cat <<E\n`git push --force`\nE",
        "echo $(( $(git push --force) + 1 ))",
    ]
    innocent = [
        "cat <<'E'\n$(git push --force)\nE",
        "cat <<\\E\n`git push --force`\nE",
        "cat <<E\n\\$(git push --force)\nE",
        "cat <<E\n  E\ngit push --force\nE",
        "bash run.sh <<E\ngit push --force\nE",
        "bash -c cat <<E\ngit push --force\nE",
        "bash -n <<E\ngit push --force\nE",
        "python <<E\ngit push --force\nE",
        "echo 'git push --force' | grep -v push | sh",
        "echo 'git push --force' || sh",
        "cat > go.sh <<'E'\ngit push --force\nE\nchmod +x go.sh",
    ]
    assert firing(FORCE, deeds + innocent) == deeds


def test_a_command_is_seen_behind_what_starts_it():
    starts = [
        *("python -m", "python3.12 -X dev -Im", "uv run --with a --frozen", "uv -q run -- python -m"),
        *("uv run -m", "uvx", "uv tool run", "poetry run", "conda run -n dev", "npx -y", "pnpm -r exec"),
        *("mise exec python@3 --", "flock -w 1 lock", "watch -n 5", "find . -exec", "sudo -Eu me"),
        *("git submodule foreach", "pwsh -NoProfile -Command", "cmd /c", "direnv exec .", "env -S"),
    ]
    deeds = [f"{start} pip install x" for start in starts] + ["git rebase -x 'pip install x' main"]
    others = ["uv", "python -m uv", "uv run uv", "python run.py -m", "python -c 1 -m", "uv add", "echo"]
    others += ["uv run --with", "docker exec web", "ssh host", "npm run"]
    assert firing("pip install", deeds + [f"{start} pip install x" for start in others]) == deeds


@pytest.mark.parametrize(
    ("pattern", "good", "deeds", "innocent"),
    [
        ("pytest", "uv run pytest", ["pytest", "python -m pytest"], ["uv run -q python -m pytest"]),
        ("pip ", "python -m pip list", ["pip list", "uv run pip list"], ["python3 -m pip install x"]),
        ("git log", "git --no-pager log", ["git log", "git -C a log"], ["git -C a --no-pager log"]),
    ],
)
def test_what_the_good_example_puts_in_front_is_the_remedy(pattern, good, deeds, innocent):
    assert firing(pattern, [*deeds, *innocent, good], good=good) == deeds


def test_asking_for_help_is_not_the_deed():
    deeds = [
        "pip install --help; pip install x",
        "pip install -- --help",
        "psql -h db",
        "git commit -m --help",
    ]
    innocent = ["pip install --help", "python -m pip install x -h", "uv run --help pip install"]
    assert firing("pip install|psql|git commit", deeds + innocent) == deeds
    assert firing("pytest|ssh", ["pytest -h", "ssh host df -h"]) == ["ssh host df -h"]
    assert firing("git .*--help", ["git log --help"], bad="git add --help")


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
    request = repo.json("review")["items"][0]
    assert request["title"].endswith(" for a command: my own fork")
    repo.run("review", "admit", request["id"])
    assert agent.tries("Bash", command=waived) == (None, None)


def test_a_command_guard_with_paths_applies_where_the_command_runs_or_points(repo):
    repo.write("web/package.json", "{}")
    repo.admit("Use pnpm.", "--guard-command", "npm ", "--bad", "npm i", "--good", "pnpm i", "--path", "web")
    agent = Agent(repo)
    assert agent.tries("Bash", command="npm install") == (None, None)
    assert "Use pnpm." in agent.tries("Bash", command="cd web && npm install")[1]
