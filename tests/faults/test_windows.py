"""What is done for Windows, as far as another system can show it."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from hardwon.agents import registry
from hardwon.agents.settings.wiring import Programs
from hardwon.store.index.reader import open_index
from hardwon.store.layout import find_layout
from hardwon.system.programs import words_of

HOOK = "C:/Users/An O'Other/Local Programs/hardwon-hook.exe"


def hook_entry(agent, program):
    entry = next(
        wire.value for wire in registry.client(agent).wires(Programs(program, "")) if "hooks" in wire.keys
    )
    return entry.get("hooks", [entry])[0]


@pytest.mark.parametrize(("agent", "key"), [("claude-code", "command"), ("copilot", "bash")])
def test_git_bash_gets_a_path_with_spaces_as_one_word(agent, key):
    assert shlex.split(hook_entry(agent, HOOK)[key])[:2] == [HOOK, agent]


@pytest.mark.parametrize(
    ("agent", "key"), [("codex", "command"), ("gemini", "command"), ("copilot", "powershell")]
)
def test_powershell_is_told_to_run_a_quoted_path_and_gets_no_operator_that_it_lacks(agent, key):
    call = f"& 'C:/Users/An O''Other/Local Programs/hardwon-hook.exe' {agent}"
    assert call in hook_entry(agent, HOOK)[key]
    assert "||" not in hook_entry(agent, HOOK)[key] + hook_entry(agent, "hardwon-hook")[key]


SHELLS = {"sh": ["-c"], "pwsh": ["-NoProfile", "-NonInteractive", "-Command"]}
EVENT = '{"a": 1}'


def run_in(shell, script, input=""):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    argv = [shell, *SHELLS[shell], script]
    return subprocess.run(argv, input=input, env=os.environ | quiet, capture_output=True, text=True)


@pytest.fixture
def echoing_hook(tmp_path):
    """A program at an awkward path that prints its first argument and its input."""
    program = tmp_path / "An O'Other’s $5 tools" / "hardwon-hook"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "$1" "$(cat)"\n')
    program.chmod(0o755)
    return str(program)


@pytest.mark.parametrize("shell", SHELLS)
def test_one_command_reaches_the_hook_in_both_shells(shell, echoing_hook):
    done = run_in(shell, hook_entry("claude-code", echoing_hook)["command"], EVENT)
    assert (done.returncode, done.stdout) == (0, f"claude-code {EVENT}\n")


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("agent", ["claude-code", "codex", "gemini"])
def test_a_teammate_without_hardwon_loses_no_tool_in_either_shell(shell, agent):
    command = hook_entry(agent, "missing-hardwon-hook")["command"]
    done = run_in(shell, command)
    assert (done.returncode, done.stdout) == (0, "")
    assert "||" not in command  # Windows PowerShell 5 cannot parse it.


@pytest.mark.parametrize("shell", SHELLS)
def test_cursors_command_gets_the_event_as_cursor_hands_it_over(shell, echoing_hook):
    command = hook_entry("cursor", echoing_hook)["command"]
    script = {"sh": f"{command} <<'END'\n{EVENT}\nEND", "pwsh": f"'{EVENT}' | & {{ $input | {command} }}"}
    assert run_in(shell, script[shell]).stdout == f"cursor {EVENT}\n"


def test_a_backslash_in_a_command_parts_folders(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        words = words_of(r'.venv\Scripts\pytest -c "C:\My Work\a.ini" -k a#b')
    assert words == [r".venv\Scripts\pytest", "-c", r"C:\My Work\a.ini", "-k", "a#b"]


def test_a_reader_keeps_the_index_file_closed_so_that_it_can_be_replaced(repo, monkeypatch):
    repo.admit("Use UTC.")
    path = find_layout(repo.root).index
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        index = open_index(path)
        damaged = [open_index(str(repo.write("other.db", data))) for data in ("", "no database")]
    assert index.db.execute("PRAGMA database_list").fetchone()[2] != path
    assert index.summary == open_index(path).summary
    assert damaged == [None, None]


def test_no_file_that_we_write_has_a_name_that_windows_refuses(repo):
    repo.run("init", "--agent", "claude-code")
    repo.admit("Use UTC: always.")
    repo.run("case", "open", "--signature", "test:a::b", "A defect")
    repo.hook({"hook_event_name": "SessionStart", "session_id": 'a:b*"c"', "cwd": str(repo.root)})
    names = [path.name for path in repo.root.parent.rglob("*")]
    assert [name for name in names if set(name) & set('<>:"\\|?*') or name[-1] in ". "] == []
