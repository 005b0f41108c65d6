"""The hook's speed is decided by what it imports, and that can be tested without a clock."""

import json
import subprocess
import sys

import pytest

from tests.support import BIN, TIMEOUT_GUARD, TIMEOUT_LESSON

HEAVY = {
    *(
        "typing",
        "dataclasses",
        "pathlib",
        "subprocess",
        "hashlib",
        "shutil",
        "tempfile",
        "logging",
        "difflib",
    ),
    *(
        "yaml",
        "click",
        "tomllib",
        "markdown_it",
        "numpy",
        "ast_grep_py",
        "re2",
        "hardwon.store.ledger.database",
    ),
}


def imported(repo, *argv, given=b""):
    argv = [sys.executable, "-X", "importtime", *argv]
    done = subprocess.run(argv, input=given, cwd=repo.root, env=repo.env, capture_output=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}, done.stdout


@pytest.mark.parametrize(
    ("name", "fields", "answers"),
    [
        ("SessionStart", {}, True),
        ("UserPromptSubmit", {"prompt": "refund an invoice"}, True),
        ("PostToolUse", {"tool_name": "Read", "tool_input": {"file_path": "pay/refund.py"}}, True),
        ("PostToolUse", {"tool_name": "Bash", "tool_input": {"command": "cat pay/refund.py"}}, True),
        (
            "PreToolUse",
            {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "x = 1"}},
            False,
        ),
        (
            "PreToolUse",
            {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "requests.get(u)"}},
            True,
        ),
    ],
)
def test_the_hook_imports_nothing_heavy(agent, repo, name, fields, answers):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    payload = json.dumps(agent.fields | {"hook_event_name": name} | fields).encode()
    modules, answer = imported(repo, BIN / "hardwon-hook", "claude-code", given=payload)
    assert bool(answer) == answers
    assert (modules - imported(repo, "-c", "pass")[0]) & HEAVY == set()
