import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support import BIN, TIMEOUT_GUARD

BAD = "requests.get(url)\n"
PROJECT = Path(__file__).parents[2]


@pytest.fixture
def lesson(repo):
    id = repo.admit("Give it a {timeout}, 100%.\n::error::not a command", *TIMEOUT_GUARD, "--mode", "block")
    repo.commit()
    return id


def commit(repo, **env):
    argv = ["git", "commit", "-am", "Change"]
    return subprocess.run(argv, cwd=repo.root, env=repo.env | env, capture_output=True, text=True)


def test_sarif_and_annotations_name_the_line_and_keep_text_as_text(repo, lesson):
    repo.write("a b,c.py", "\n" + BAD)
    (run,) = json.loads(repo.run("check", "--format", "sarif", status=1).stdout)["runs"]
    (result,) = run["results"]
    place = {"artifactLocation": {"uri": "a%20b%2Cc.py"}, "region": {"startLine": 2}}
    assert (result["ruleId"], result["level"], result["locations"]) == (
        lesson,
        "error",
        [{"physicalLocation": place}],
    )
    assert "{{timeout}}" in result["message"]["text"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [lesson]

    (line,) = repo.run("check", "--format", "github", status=1).stdout.splitlines()
    assert line.startswith(
        f"::error file=a b%2Cc.py,line=2,title=hardwon {lesson}::Give it a {{timeout}}, 100%25."
    )


@pytest.mark.parametrize(
    "weaken",
    [
        lambda repo, id: repo.run("update", id, "--mode", "warn"),
        lambda repo, id: repo.run("update", id, "--path", "docs"),
        lambda repo, id: repo.run("update", id, "--no-guard"),
        lambda repo, id: os.remove(repo.root / f".hardwon/lessons/{id}.md"),
        lambda repo, id: shutil.rmtree(repo.root / f".hardwon/reviews/{id}"),
        lambda repo, id: shutil.rmtree(repo.root / ".hardwon"),
    ],
    ids=range(6),
)
def test_weakening_a_guard_without_a_review_is_reported_in_every_mode(repo, lesson, weaken):
    weaken(repo, lesson)
    assert repo.json("check", status=1)["weakened"][0]["lesson"] == lesson
    repo.run("check", "--staged")
    repo.git("add", "-A")
    repo.run("check", "--staged", "--fail-on", "block", status=1)
    repo.commit()
    repo.run("check", "--base", "HEAD~1..HEAD", status=1)


def test_a_reviewed_or_harmless_change_is_no_weakening(repo, lesson):
    repo.run("update", lesson, "Better words.")
    repo.run("check")
    repo.run("update", lesson, "--mode", "warn")
    repo.run("review", "admit", lesson)
    repo.run("check")
    repo.run("forget", lesson)
    assert repo.json("check")["weakened"] == []


@pytest.mark.parametrize(
    "theirs",
    [None, "#!/bin/sh -e\ntouch .git/theirs-ran\n", "#!/usr/bin/env python\nopen('.git/theirs-ran', 'w')\n"],
)
def test_the_git_hook_stops_a_commit_and_keeps_the_users_own(repo, lesson, theirs):
    hook = repo.root / ".git/hooks/pre-commit"
    repo.write("a.py", "")
    repo.commit()
    if theirs:
        repo.write(hook, theirs).chmod(0o755)
    repo.run("init", "--agent", "claude-code", "--git-hook")
    assert repo.json("init", "--agent", "claude-code", "--git-hook")["changed"] == []

    repo.write("a.py", BAD)
    refused = commit(repo)
    assert (refused.returncode, "a.py:1" in refused.stderr) == (1, True)
    repo.write("a.py", "mended = True\n")
    assert commit(repo).returncode == 0
    assert (repo.root / ".git/theirs-ran").exists() == bool(theirs)

    repo.run("uninstall")
    assert (hook.read_text() if hook.exists() else None) == theirs


def test_the_git_hook_lets_a_warning_and_a_missing_hardwon_through(repo, lesson):
    repo.admit("No prints.", "--guard-regex", "print", "--bad", "print(x)", "--good", "log(x)")
    repo.write("a.py", "")
    repo.commit()
    repo.run("init", "--agent", "claude-code", "--git-hook")
    repo.write("a.py", "print(x)\n")
    warned = commit(repo)
    assert (warned.returncode, "No prints." in warned.stderr) == (0, True)
    repo.write("a.py", BAD)
    assert commit(repo, PATH=os.path.dirname(shutil.which("git"))).returncode == 0


def test_the_git_hook_lets_a_hardwon_that_cannot_start_through(repo, lesson, tmp_path):
    repo.run("init", "--agent", "claude-code", "--git-hook")
    repo.write("a.py", "")
    repo.git("add", "a.py")
    (tmp_path / "click.py").write_text("raise ImportError('half installed')\n")
    done = commit(repo, PYTHONPATH=str(tmp_path))
    assert (done.returncode, "half installed" in done.stderr) == (0, True)


def test_the_commands_of_the_action_and_the_pre_commit_hook_find_a_repeat(repo, lesson, tmp_path):
    base = repo.git("rev-parse", "HEAD")
    repo.write("a.py", BAD)
    repo.git("add", "-A")
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    repo.run(*hook["entry"].split()[1:], status=1)

    repo.commit()
    (tmp_path / "hardwon").symlink_to(BIN.parent)
    script = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    env = repo.env | {"RUNNER_TEMP": str(tmp_path), "BASE": base, "FAIL_ON": "block", "TRUST": "true"}
    done = subprocess.run(["bash", "-ec", script], cwd=repo.root, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout.startswith("::error file=a.py,line=1")) == (1, True)
