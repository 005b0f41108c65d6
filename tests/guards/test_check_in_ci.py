import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.newer_guards import NEWER_GUARDS
from tests.support import BIN, TIMEOUT_GUARD, Repo

BAD = "requests.get(url)\n"
PROJECT = Path(__file__).parents[2]


@pytest.fixture
def lesson(repo):
    id = repo.admit("Give it a {timeout}, 100%.\n::error::not a command", *TIMEOUT_GUARD, "--mode", "block")
    repo.commit()
    return id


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


@pytest.mark.parametrize(
    ("kind", "change", "is_weaker"),
    [
        ("verbatim", ("--unless", "draft"), True),
        ("unless", ("--unless", "#"), True),
        ("unless", ("--unless", "", "--good", "done"), False),
        ("run", ("--due", "push"), True),
        ("run", ("--due", "stop"), False),
        ("path", ("--no-new-files",), False),
    ],
)
def test_an_option_that_excuses_more_is_a_weakening(repo, kind, change, is_weaker):
    (id,) = repo.json("import", "-", input=json.dumps({"text": "A rule.", "guard": NEWER_GUARDS[kind]}))[
        "ids"
    ]
    repo.run("review", "admit", id)
    repo.commit()
    repo.run("update", id, *change)
    assert len(repo.json("check", status=int(is_weaker))["weakened"]) == is_weaker


def test_a_reviewed_or_harmless_change_is_no_weakening(repo, lesson):
    repo.run("update", lesson, "Better words.")
    repo.run("check")
    repo.run("update", lesson, "--mode", "warn")
    repo.run("review", "admit", lesson)
    repo.run("check")
    repo.run("forget", lesson)
    assert repo.json("check")["weakened"] == []


def test_a_waived_hit_is_no_result_in_sarif(repo, lesson):
    repo.write("a.py", f"requests.get(url)  # hardwon: allow {lesson} it is a local socket\n")
    (run,) = json.loads(repo.run("check", "--format", "sarif").stdout)["runs"]
    assert (run["results"], len(run["properties"]["waived"])) == ([], 1)


def pre_commit(repo, *files, status, **env):
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    assert hook.get("pass_filenames", True)
    return repo.run(*hook["entry"].split()[1:], *files, status=status, env=env).stdout


def action(repo, base, **more):
    """The exit status of its last step, and the files that it annotates."""
    temporary = repo.root.parent
    if not (temporary / "hardwon").exists():
        (temporary / "hardwon").symlink_to(BIN.parent)
    described = yaml.safe_load((PROJECT / "action.yml").read_text())
    env = {"RUNNER_TEMP": str(temporary), "BASE": base, "DEFAULT_BRANCH": "main", "TRUST": "true"}
    env["FAIL_ON"] = described["inputs"]["fail-on"]["default"]
    argv = ["bash", "-eo", "pipefail", "-c", described["runs"]["steps"][-1]["run"]]
    done = subprocess.run(argv, cwd=repo.root, env=repo.env | env | more, capture_output=True, text=True)
    return done.returncode, re.findall(r"file=([^,]+)", done.stdout)


def commit_file(repo, path, text=BAD):
    repo.write(path, text)
    return repo.commit()


def checkout(repo, branch, *options):
    """As a runner's: it has only the commits that a branch leads to."""
    root = repo.root.with_name("runner")
    repo.git("clone", "--branch", branch, *options, repo.root.as_uri(), str(root))
    return Repo(root, repo.env)


@pytest.mark.parametrize(("mode", "status"), [("warn", 0), ("block", 1)])
def test_every_door_has_one_rule_for_what_fails(repo, mode, status):
    repo.admit("Give it a timeout.", *TIMEOUT_GUARD, "--mode", mode)
    base = repo.commit()
    repo.write("a.py", BAD)
    repo.git("add", "-A")
    assert "a.py:1" in repo.run("check", status=status).stdout
    repo.run("check", "--fail-on", "warn", status=1)
    assert "a.py:1" in pre_commit(repo, "a.py", status=status)
    repo.commit()
    assert action(repo, base) == (status, ["a.py"])


@pytest.mark.parametrize(
    ("system", "python", "programs"), [("Linux", "python3", "bin"), ("Windows", "python", "Scripts")]
)
def test_the_action_installs_and_runs_where_each_system_keeps_its_programs(
    tmp_path, system, python, programs
):
    """The runner is stood in for: it has only that name for Python, and each program prints its call."""
    temporary = tmp_path / "D:\\a\\_temp"
    for program in (
        tmp_path / python,
        *(temporary / "hardwon" / programs / it for it in ("python", "hardwon")),
    ):
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text('#!/bin/sh\nprintf "%s\\n" "${0##*/} $*"\n')
        program.chmod(0o755)
    env = {"PATH": str(tmp_path), "RUNNER_OS": system, "RUNNER_TEMP": str(temporary)}
    env |= {"GITHUB_ACTION_PATH": "D:\\a\\action", "BASE": "main"}
    steps = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"]
    argv = [shutil.which("bash"), "-eo", "pipefail", "-c"]
    output = "".join(subprocess.check_output([*argv, step["run"]], env=env, text=True) for step in steps)
    made, installed, checked = output.splitlines()
    assert made == f"{python} -I -m venv {temporary}/hardwon"
    assert installed.endswith(" D:\\a\\action")  # With no extra.
    assert checked.startswith("hardwon check --base=main")


def test_the_pre_commit_framework_gets_what_it_asks_for(repo, lesson):
    commit_file(repo, "other.py")
    base = commit_file(repo, "old.py")
    assert pre_commit(repo, "old.py", status=1).count(".py:1") == 1  # As with --all-files or --files.
    repo.write("old.py", BAD + "x = 1\n")
    repo.git("add", "-A")
    pre_commit(repo, "old.py", status=0)
    pre_commit(repo, "old.py", "other.py", status=0, GIT_INDEX_FILE=".git/index")  # Committing a merge.
    head = commit_file(repo, "new.py")
    found = pre_commit(repo, "old.py", "new.py", status=1, PRE_COMMIT_FROM_REF=base, PRE_COMMIT_TO_REF=head)
    assert ("new.py:1" in found, "old.py" in found) == (True, False)


@pytest.mark.parametrize("push", ["new", "new and shallow", "forced", "forced, and still there"])
def test_the_action_checks_all_of_a_new_or_rewritten_branch(repo, lesson, push):
    earlier = repo.git("commit-tree", "-p", "HEAD", "-m", "Before the rebase", "HEAD^{tree}")
    commit_file(repo, "mains.py")
    repo.git("checkout", "-b", "topic")
    commit_file(repo, "first.py")
    commit_file(repo, "last.py", "x = 1\n")
    if push == "forced, and still there":
        repo.git("branch", "backup", earlier)
    runner = checkout(repo, "topic", *(["--depth=1"] if "shallow" in push else []))
    base, more = ("0" * 40, {}) if "new" in push else (earlier, {"FORCED": "true"})
    assert action(runner, base, GITHUB_REF_NAME="topic", **more) == (1, ["first.py"])


def test_the_action_on_a_new_or_rewritten_default_branch(repo, lesson):
    commit_file(repo, "old.py")
    earlier = repo.git("commit-tree", "-p", "HEAD", "-m", "Before the force push", "HEAD^{tree}")
    first = commit_file(repo, "first.py")
    commit_file(repo, "last.py", "x = 1\n")
    runner = checkout(repo, "main")
    assert action(runner, earlier) == (1, ["first.py"])
    assert action(runner, "1" * 40, FIRST_PUSHED=first) == (1, ["first.py"])
    assert action(runner, "0" * 40) == (1, ["first.py", "old.py"])
    assert action(runner, "mistyped")[0] == 2
