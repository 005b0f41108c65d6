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
        "json",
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
ENGINE = "ast_grep_py.ast_grep_py"  # The compiled module, which the hook loads without `import`.
HEAVY |= {ENGINE, "chardet"}

# `-X importtime` sees only what `import` loads, so sys.modules is listed too, however the process ends.
LIST_MODULES = """
import os, sys
def leave(status=0, really=os._exit):
    sys.stdout.flush()
    print(*sys.modules, sep="\\n", file=sys.stderr, flush=True)
    really(status)
os._exit = leave
try:
    if sys.argv[1:]:
        del sys.argv[0]
        exec(open(sys.argv[0]).read())
except SystemExit as end:
    leave(end.code or 0)
leave()
"""


def imported(repo, *argv, given=b""):
    argv = [sys.executable, "-X", "importtime", "-c", LIST_MODULES, *argv]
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
    breaks_the_guard = "requests.get" in json.dumps(fields)  # Only such an edit is worth a parse.
    assert (modules - imported(repo)[0]) & HEAVY == ({ENGINE} if breaks_the_guard else set())
