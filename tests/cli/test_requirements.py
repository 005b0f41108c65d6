"""An SQLite or a git that will not do is refused with its cause, and never stops an agent."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support import BIN, TIMEOUT_GUARD, TIMEOUT_LESSON

DENYING = """
import _sqlite3
connect = _sqlite3.connect
def without(*args, **options):
    db = connect(*args, **options)
    db.set_authorizer(lambda action, first, second, *_: int(str(second).startswith({!r})))
    return db
_sqlite3.connect = without
"""
# What each says, and what Python runs at its start to seem so.
PYTHONS = {
    "SQLite is 3.30.1, and hardwon needs 3.31": "import _sqlite3; _sqlite3.sqlite_version = '3.30.1'",
    "without FTS5": DENYING.format("fts5"),
    "without JSON1": DENYING.format("json"),
    "built without SQLite": "import sys; sys.modules['_sqlite3'] = None",
}
OLD_GIT = "git on PATH is 2.24.3, and hardwon needs 2.25"


def starting_with(folder, code):
    (folder / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(folder)}


def git_of_version(folder, version):
    real = shutil.which("git")
    script = (
        f'#!/bin/sh\ncase "$*" in *" version") echo "git version {version}";; *) exec {real} "$@";; esac\n'
    )
    (folder / "git").write_text(script)
    (folder / "git").chmod(0o755)
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


def run(repo, env, program, *args, input=""):
    options = {"cwd": repo.root, "env": repo.env | env, "capture_output": True, "text": True}
    return subprocess.run([BIN / program, *args], input=input, **options)


@pytest.mark.parametrize("cause", [*PYTHONS, OLD_GIT])
def test_a_command_names_the_cause_and_the_hook_lets_the_agent_go_on(repo, tmp_path, cause):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    shutil.rmtree(repo.root / ".git/hardwon")  # As in a fresh clone.
    if cause == OLD_GIT:
        env = git_of_version(tmp_path, "2.24.3 (Apple Git-128)")
    else:
        env = starting_with(tmp_path, PYTHONS[cause])

    refused = run(repo, env, "hardwon", "status", "--json")
    assert (refused.returncode, json.loads(refused.stdout)["error"]["code"]) == (2, "unsupported")
    assert cause in refused.stderr
    assert not (repo.root / ".git/hardwon").exists()

    written = {"file_path": str(repo.root / "a.py"), "content": "requests.get(url)\n"}
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Write", "tool_input": written}
    hook = run(repo, env, "hardwon-hook", "claude-code", input=json.dumps(event))
    assert (hook.returncode, hook.stdout, hook.stderr) == (0, "", "")
    assert "deny" in run(repo, {}, "hardwon-hook", "claude-code", input=json.dumps(event)).stdout


def test_the_oldest_versions_do_for_all_but_a_servers_database(repo, tmp_path):
    env = git_of_version(tmp_path, "2.25.0.windows.1")
    env |= starting_with(tmp_path, "import _sqlite3; _sqlite3.sqlite_version = '3.31.0'")
    assert run(repo, env, "hardwon", "status").returncode == 0
    refused = run(repo, env, "hardwon", "server", "init")
    assert (refused.returncode, "needs 3.35" in refused.stderr) == (2, True)


def test_uninstall_is_not_refused(repo, tmp_path):
    before = repo.snapshot()
    repo.run("init", "--agent", "claude-code")
    assert run(repo, git_of_version(tmp_path, "2.20.1"), "hardwon", "uninstall").returncode == 0
    assert {path for path in repo.snapshot() if not path.startswith(".hardwon/")} == set(before)
