"""What is done for Windows, as far as another system can show it."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from hardwon.agents import registry
from hardwon.agents.wiring import Programs
from hardwon.store.index import open_index
from hardwon.store.layout import find_layout
from hardwon.store.systems import words_of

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


@pytest.mark.parametrize("agent", ["codex", "gemini"])
def test_the_command_for_any_shell_passes_where_hardwon_is_missing(agent):
    command = hook_entry(agent, "hardwon-hook")["command"]
    done = subprocess.run([shutil.which("sh"), "-c", command], env={"PATH": os.devnull}, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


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
