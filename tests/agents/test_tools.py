"""Every tool that writes or runs reaches the hook through the wiring, and is judged."""

import json
import re
from pathlib import Path

import pytest

from hardwon.agents import registry
from hardwon.agents.event import Answer
from hardwon.agents.settings.wiring import Programs
from hardwon.agents.tools import changing
from tests.agents.captured import Captured, payload
from tests.agents.lessons import add_guard
from tests.support import Repo

FILE, OLD, BAD, PUSH = "billing/pay.py", "a = 1", "eval(x)", "git push --force"
NOTEBOOK = "billing/sums.ipynb"
PATCH = f"*** Begin Patch\n*** Update File: {FILE}\n@@\n-{OLD}\n+{BAD}\n*** End Patch\n"
SNAKE = {"file_path": FILE, "old_string": OLD, "new_string": BAD}
CAMEL = {"filePath": FILE, "oldString": OLD, "newString": BAD}
SHORT = {"path": FILE, "old_str": OLD, "new_str": BAD}
RUN = {"command": PUSH}
# For each tool, in its client's own words, a call that must be refused.
CALLS = {
    "claude-code": {
        "Write": {"file_path": FILE, "content": BAD},
        "Edit": SNAKE,
        "MultiEdit": {"file_path": FILE, "edits": [SNAKE]},
        "NotebookEdit": {"notebook_path": NOTEBOOK, "cell_id": "sums", "new_source": BAD},
        "Bash": RUN,
        "Monitor": RUN,
        "PowerShell": RUN,
    },
    "codex": {"apply_patch": {"command": PATCH}, "Bash": RUN},
    "gemini": {"write_file": {"file_path": FILE, "content": BAD}, "replace": SNAKE, "run_shell_command": RUN},
    "copilot": {
        "create": {"path": FILE, "file_text": BAD},
        "edit": SHORT,
        "str_replace_editor": {"command": "insert", "path": FILE, "insert_line": 1, "new_str": BAD},
        "apply_patch": {"input": PATCH},
        "bash": RUN,
        "write_bash": {"shellId": "1", "input": PUSH},
        "powershell": RUN,
        "write_powershell": {"shellId": "1", "input": PUSH},
        "Write": {"path": FILE, "file_text": BAD},
        "Edit": {"input": PATCH},
        "Bash": RUN,
        "create_file": {"filePath": FILE, "content": BAD},
        "replace_string_in_file": CAMEL,
        "multi_replace_string_in_file": {"replacements": [CAMEL | {"filePath": "other.py"}, CAMEL]},
        "insert_edit_into_file": {"filePath": FILE, "code": f"# ...existing code...\n{BAD}"},
        "edit_notebook_file": {
            "filePath": NOTEBOOK,
            "cellId": "#VSC-1",
            "editType": "edit",
            "newCode": [BAD],
        },
        "run_in_terminal": RUN,
        "send_to_terminal": RUN,
        "create_and_run_task": {"task": {"type": "shell", "command": "git", "args": ["push", "--force"]}},
    },
    "opencode": {
        "write": {"filePath": FILE, "content": BAD},
        "edit": CAMEL,
        "multiedit": {"filePath": FILE, "edits": [CAMEL]},
        "apply_patch": {"patchText": PATCH},
        "bash": RUN,
    },
    "cline": {
        "editor": {"path": FILE, "old_text": OLD, "new_text": BAD},
        "apply_patch": {"input": PATCH},
        "run_commands": {"commands": ["ls", {"command": "git", "args": ["push", "--force"]}]},
    },
    "cursor": {
        "Write": {"file_path": FILE, "content": BAD},
        "Edit": SNAKE,
        "Delete": {"file_path": "db/1.sql"},
        "Shell": RUN,
        "Bash": RUN,
    },
}


def notebook(**sources):
    cells = [{"id": id, "cell_type": "code", "source": text.splitlines(True)} for id, text in sources.items()]
    return json.dumps({"cells": cells}, indent=1)


def call(repo, agent, tool, given):
    """The reason for which the call is refused, if it is."""
    fields = {
        "copilot": {"toolName": tool, "toolArgs": given},
        "opencode": {"input": {"sessionID": "session", "tool": tool}, "output": {"args": given}},
        "cline": {"toolCall": {"toolName": tool}, "input": given},
    }.get(agent, {"tool_name": tool, "tool_input": given})
    client = Captured(repo, agent)
    return client.denial(client.send(client.scene["before"], **fields))


def is_wired_for(agent, moment, tool):
    client = registry.client(agent)
    kind = next(kind for kind, ours in client.EVENTS.items() if ours == moment)
    wires = client.wires(Programs("hardwon-hook", "hardwon"))
    entries = [wire.value for wire in wires if tuple(wire.keys) == ("hooks", kind)]
    return all(re.fullmatch(entry.get("matcher", ".*"), tool) for entry in entries)


@pytest.fixture
def guarded(repo):
    repo.write(FILE, f"{OLD}\n")
    repo.write(NOTEBOOK, notebook(sums="b = 2\n"))
    repo.write("db/1.sql", "select 1;\n")
    repo.run("init", "--agent", "cursor")
    add_guard(repo, "Never evaluate text as code.", "eval", "block", "billing")
    return repo


@pytest.mark.parametrize("agent", registry.NAMES)
def test_each_tool_that_writes_or_runs_is_wired_and_judged(guarded, agent):
    proof = ("--bad", PUSH, "--good", "git push", "--mode", "block")
    guarded.admit("Never force a push.", "--guard-command", "git push.*--force", *proof)
    guarded.run("profile", "protect", "db")
    tools = registry.client(agent).TOOLS
    assert set(CALLS[agent]) == {tool for tool in changing(tools) if tools[tool] != "unseen"}
    assert all(is_wired_for(agent, "after_tool", tool) for tool in tools)
    assert all(is_wired_for(agent, "before_tool", tool) for tool in changing(tools))
    assert [tool for tool, given in CALLS[agent].items() if not call(guarded, agent, tool, given)] == []


def test_the_manual_lists_each_clients_tools():
    manual = (Path(__file__).parents[2] / "docs/guards.md").read_text()
    rows = manual.partition("## Tools that are judged")[2].partition("\n## ")[0].splitlines()
    for agent in registry.NAMES:
        listed = {
            tool for row in rows if row.startswith(f"- `{agent}`") for tool in re.findall(r"`(\w+)`", row)
        }
        assert listed - {agent} == set(CALLS[agent])


def test_a_notebook_edit_answers_only_for_the_matches_that_it_adds(guarded):
    guarded.write(NOTEBOOK, notebook(old=f"{BAD}\nb = 2\n", clean="c = 3\n"))

    def is_refused(**given):
        return bool(call(guarded, "claude-code", "NotebookEdit", {"notebook_path": NOTEBOOK, **given}))

    assert not is_refused(cell_id="old", new_source=f"{BAD}\nb = 3\n")
    assert not is_refused(cell_id="cell-0", new_source=f"b = 3\n{BAD}\n")
    assert not is_refused(cell_id="clean", new_source=BAD, edit_mode="delete")
    assert is_refused(cell_id="clean", new_source=BAD)
    assert is_refused(cell_id="old", new_source=BAD, edit_mode="insert")


def test_viewing_with_copilots_editor_is_no_write(guarded):
    guarded.run("profile", "protect", "db")
    assert not call(guarded, "copilot", "str_replace_editor", {"command": "view", "path": "db/1.sql"})
    assert call(guarded, "copilot", "str_replace_editor", {"command": "undo_edit", "path": "db/1.sql"})


def test_powershells_own_commands_are_understood(guarded):
    guarded.run("profile", "protect", "db")
    assert call(guarded, "claude-code", "PowerShell", {"command": r"Remove-Item -Path .\db\1.sql"})
    assert not call(guarded, "claude-code", "PowerShell", {"command": r"Get-Content .\db\1.sql"})


@pytest.mark.parametrize(
    ("agent", "tool", "given", "may_write", "in_background"),
    [
        ("claude-code", "Read", {"file_path": FILE}, False, False),
        ("claude-code", "mcp__hardwon__near", {}, False, False),
        ("claude-code", "mcp__files__write", {}, True, False),
        ("claude-code", "Bash", RUN, True, False),
        ("claude-code", "Bash", RUN | {"run_in_background": True}, True, True),
        ("claude-code", "Monitor", RUN, True, True),
        ("copilot", "bash", RUN | {"mode": "async"}, True, True),
        ("copilot", "run_task", {"id": "build"}, True, False),
        ("cursor", "MCP:write", {}, True, False),
    ],
)
def test_an_event_says_whether_its_call_may_write_and_for_how_long(
    agent, tool, given, may_write, in_background
):
    sent = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": tool, "tool_input": given}
    event = registry.client(agent).parse(sent, "", {})
    assert (event.may_write, event.in_background) == (may_write, in_background)
    assert not may_write or is_wired_for(agent, "before_tool", tool)


@pytest.mark.parametrize(("kind", "argument"), [("Stop", "agentStop"), ("SubagentStop", "subagentStop")])
def test_vs_code_finds_a_stops_decision_where_it_reads_it(kind, argument):
    copilot = registry.client("copilot")
    sent = {"timestamp": "2026-12-29T00:00:00Z", "hook_event_name": kind, "session_id": "s"}
    output = copilot.render(copilot.parse(sent, argument, {}), Answer(send_back="Mend it."), sent)
    assert output["hookSpecificOutput"] == {"hookEventName": kind, "decision": "block", "reason": "Mend it."}


def test_cursors_roots_and_paths_lose_the_slash_before_a_drive():
    given = {
        "workspace_roots": ["/c:/work"],
        "cwd": "",
        "tool_input": {"file_path": "/C:/work/a.py", "content": ""},
    }
    event = registry.client("cursor").parse(payload("cursor", "preToolUse.Write") | given, "", {})
    assert (event.cwd, event.edits[0].path) == ("c:/work", "C:/work/a.py")


def cursor_turn(repo, path, **stop):
    """A turn in which the shell writes a mistake. Returns the stop's follow-up."""
    cursor = Captured(repo, "cursor")
    roots = {"workspace_roots": stop.pop("roots", [str(repo.root)])}
    cursor.send("beforeSubmitPrompt", prompt=stop.pop("prompt", "Go on."), **roots)
    shell = {"tool_name": "Shell", "tool_input": {"command": "make"}, "cwd": str(repo.root), **roots}
    cursor.send("preToolUse.Write", **shell)
    repo.write(path, f"{BAD}\n")
    cursor.send("postToolUse.Write", **shell)
    return cursor.send("stop", **stop, **roots).get("followup_message", "")


def test_cursor_is_sent_back_once_in_each_turn_of_a_conversation(guarded):
    follow_up = cursor_turn(guarded, "billing/a.py", loop_count=0)
    assert "billing/a.py" in follow_up
    assert not cursor_turn(guarded, "billing/b.py", loop_count=1, prompt=follow_up)
    assert "billing/c.py" in cursor_turn(guarded, "billing/c.py", loop_count=1)


@pytest.mark.parametrize("status", ["aborted", "error"])
def test_cursor_gets_no_follow_up_after_a_turn_that_was_cut_short(guarded, status):
    assert not cursor_turn(guarded, "billing/a.py", status=status)


def test_any_of_cursors_roots_is_guarded(guarded, tmp_path):
    plain = tmp_path / "plain"
    plain.mkdir()
    guarded.git("commit", "--allow-empty", "-m", "Start")
    elsewhere = Repo(plain, guarded.env)  # Where the hook is started.
    guarded.hook = elsewhere.hook
    assert "billing/a.py" in cursor_turn(guarded, "billing/a.py", roots=[str(plain), str(guarded.root)])
