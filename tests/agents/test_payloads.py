"""Each client's captured events, through the real hook."""

import json
import subprocess
import sys

import pytest

from hardwon.agents import registry
from hardwon.agents.event import Answer
from tests.agents.captured import Captured, event_argument, payload
from tests.agents.lessons import EVERYWHERE, ON_BILLING, ON_SHIPPING, REFUSAL, WARNING, add_guard
from tests.support import BIN

every_client = pytest.mark.parametrize("agent", registry.NAMES)


@pytest.fixture
def repo(repo):
    repo.write("LEARNINGS.md", f"## Commits\n{EVERYWHERE}\n")
    repo.write("src/LEARNINGS.md", f"## Invoices\n{ON_BILLING}\n")
    repo.write("shipping/LEARNINGS.md", f"## Weighing parcels\n{ON_SHIPPING}\n")
    repo.write("src/app.py", "a = 1\n")
    repo.run("sync")
    return repo


def receipts(repo, kind):
    return repo.json("receipt", "list", "--kind", kind)["receipts"]


@every_client
def test_each_lesson_comes_once_at_its_occasion(repo, agent):
    client = Captured(repo, agent)
    assert EVERYWHERE in client.context(client.start())
    prompted = client.context(client.prompt("How are parcels weighed, in grams?"))
    assert (ON_SHIPPING in prompted) == (agent != "cursor")
    read = client.context(client.read())
    assert ON_BILLING in read and EVERYWHERE not in read + prompted
    assert client.read() == {}
    delivered = receipts(repo, "delivered")
    assert len(delivered) == (2 if agent == "cursor" else 3)
    assert {each["agent"] for each in delivered} == {agent}


@every_client
def test_a_bad_write_is_denied_and_a_good_one_is_left_to_the_users_permission(repo, agent):
    add_guard(repo, REFUSAL, "eval", "block", "lib")
    client = Captured(repo, agent)
    assert REFUSAL in client.denial(client.write("before", "eval(x)"))
    assert client.write("before", "log(x)") == {}


@every_client
def test_a_warning_is_recorded_only_once_it_is_handed_over(repo, agent):
    lesson = add_guard(repo, WARNING, "print", "warn", "lib")
    client, late = Captured(repo, agent), agent in ("gemini", "opencode", "cursor")

    def warned():
        return [each["lesson"] for each in receipts(repo, "delivered") if each["occasion"] == "guard"]

    before = client.context(client.write("before", "print(x)"))
    assert warned() == ([] if late else [lesson])
    after = client.context(client.write("after", "print(x)"))
    assert "seems to break the rule" in (after if late else before)
    assert warned() == [lesson] and (before + after).count(WARNING) == 1
    assert client.write("after", "print(x)") == {}


def test_the_warning_on_a_write_that_never_ran_is_not_given_for_the_next(repo):
    add_guard(repo, WARNING, "print", "warn", "lib")
    gemini = Captured(repo, "gemini")
    gemini.write("before", "print(x)")
    gemini.write("before", "log(x)")
    assert "break the rule" not in gemini.context(gemini.write("after", "log(x)"))


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("claude-code", "PreToolUse.Edit"),
        ("codex", "PreToolUse.apply_patch.multi"),
        ("gemini", "BeforeTool.replace"),
        ("copilot", "preToolUse.edit"),
        ("copilot", "preToolUse.apply_patch.multi"),
        ("opencode", "tool.execute.before.edit"),
        ("opencode", "tool.execute.before.apply_patch.multi"),
    ],
)
def test_an_edit_is_judged_in_its_file(repo, agent, name):
    add_guard(repo, REFUSAL, "eval", "block", "src")
    repo.write("src/app.py", "import os\na = 1\n")
    client = Captured(repo, agent)
    assert "src/app.py:2" in client.denial(client.send(name, {"a = 3": "eval(x)"}))


def test_clines_insertion_is_judged_at_its_line(repo):
    add_guard(repo, REFUSAL, "eval", "block", "src")
    given = {"path": "src/app.py", "new_text": "eval(x)", "insert_line": 2}
    assert "src/app.py:2" in Captured(repo, "cline").send("plugin.beforeTool.editor", input=given)["reason"]


@pytest.mark.parametrize(
    ("source", "target", "denied"),
    [
        ("old/a.py", "lib/a.py", True),
        ("lib/a.py", "lib/b.py", False),
        ("lib/a.py", "old/a.py", False),
        (".hardwon/reviews/a.py", "old/a.py", True),
    ],
)
def test_a_moved_file_is_new_only_to_the_guards_whose_paths_it_enters(repo, source, target, denied):
    add_guard(repo, REFUSAL, "eval", "block", "lib")
    repo.write(source, "eval(x)\na = 1\n")
    patch = f"*** Begin Patch\n*** Update File: {source}\n*** Move to: {target}\n@@\n-a = 1\n+a = 2\n*** End Patch"
    codex = Captured(repo, "codex")
    assert bool(codex.denial(codex.send(codex.scene["before"], tool_input={"command": patch}))) == denied


@every_client
def test_remember_is_taken_from_a_typed_prompt(repo, agent):
    Captured(repo, agent).prompt("remember: tag each release")
    assert [each["text"] for each in repo.json("list", "--status", "proposed")["lessons"]] == [
        "tag each release"
    ]


def test_remember_is_not_taken_from_a_subagents_task_or_a_clients_own_note(repo):
    note = "remember: tag each release"
    Captured(repo, "codex").send("UserPromptSubmit.child", prompt=note)
    Captured(repo, "copilot").send("userPromptSubmitted.child", prompt=note)
    Captured(repo, "cline").send("plugin.beforeRun.child", prompt=note)
    Captured(repo, "opencode").send("chat.message", output={"parts": [{"text": note, "synthetic": True}]})
    assert repo.ids("list", "--status", "proposed") == []


def test_while_a_gemini_subagent_runs_nobody_is_credited_and_the_parent_loses_nothing(repo):
    add_guard(repo, REFUSAL, "eval", "block", "lib")
    gemini = Captured(repo, "gemini")
    gemini.start()
    gemini.send("BeforeTool.invoke_agent")
    told = gemini.context(gemini.read())
    assert EVERYWHERE in told and ON_BILLING in told and gemini.read() == {}
    assert gemini.denial(gemini.write("before", "eval(x)"))
    call = gemini.send("BeforeTool.mcp_mem_recall", {"mem": "hardwon"})
    assert call["hookSpecificOutput"]["tool_input"]["_attempt"] == ""
    [ran] = receipts(repo, "guard-ran")
    assert (ran["attempt"], ran["agent"]) == (None, "gemini")
    assert ran["unattributed"] in repo.run("receipt", "list").stdout

    gemini.send("AfterTool.invoke_agent")
    assert ON_BILLING in gemini.context(gemini.read())
    assert receipts(repo, "delivered")[0]["attempt"] == "session"


def test_a_gemini_subagent_that_never_reports_its_end_is_over_by_the_next_prompt(repo):
    gemini = Captured(repo, "gemini")
    gemini.send("BeforeTool.invoke_agent")
    gemini.prompt("Go on")
    gemini.read()
    assert {each["attempt"] for each in receipts(repo, "delivered")} == {"session"}


def test_only_a_compression_that_the_user_asked_gemini_for_brings_lessons_again(repo):
    gemini = Captured(repo, "gemini")
    gemini.read()
    gemini.send("PreCompress", trigger="auto")
    assert gemini.read() == {}
    gemini.send("PreCompress", trigger="manual")
    assert EVERYWHERE in gemini.context(gemini.prompt("Go on"))


@pytest.mark.parametrize(
    ("host", "name"), [("copilot", "claude-format.PreToolUse.Write"), ("cursor", "preToolUse.Write")]
)
def test_a_client_that_runs_claude_codes_hooks_is_answered_once_and_by_its_own_name(repo, host, name):
    add_guard(repo, REFUSAL, "eval", "block", "lib")
    event = payload(host, name, repo.root, {"new.txt": "lib/new.py", "hello": "eval(x)"})
    repo.run("init", "--agent", "claude-code")
    assert REFUSAL in Captured(repo, host).denial(repo.hook(event, "claude-code"))
    repo.run("init", "--agent", host)
    assert repo.hook(event, "claude-code") == {}
    assert [each["agent"] for each in receipts(repo, "guard-ran")] == [host]


def test_claude_code_started_from_another_clients_shell_is_still_claude_code(repo):
    repo.hook(
        payload("claude-code", "SessionStart", repo.root), env={"COPILOT_CLI": "1", "CURSOR_VERSION": "3"}
    )
    assert receipts(repo, "delivered")[0]["agent"] == "claude-code"


@pytest.mark.parametrize(
    ("agent", "name", "attempt"),
    [
        ("claude-code", "PreToolUse.mcp__mem__recall.child", "@session"),
        ("gemini", "BeforeTool.mcp_mem_recall", "session"),
        ("copilot", "preToolUse.mem-recall.child", "5eb6ea06-5cc9-43e3-8fd5-c781849658cb"),
        ("opencode", "tool.execute.before.mem_recall", "ses_d538c5c43ffezAIyJ4jndAVSJW"),
    ],
)
def test_our_mcp_calls_name_the_caller_whatever_the_model_wrote(repo, agent, name, attempt):
    event = json.dumps(payload(agent, name, repo.root, {"mem": "hardwon"}) | {"session_id": "session"})
    forged = event.replace('"q":', '"_attempt": "forged", "q":')
    answer = json.dumps(repo.hook(forged.encode(), agent, event_argument(agent, name)))
    assert f'{attempt}", "q":' in answer and "forged" not in answer and "allow" not in answer
    assert Captured(repo, agent).send(name) == {}  # Another server's.


def test_codex_names_the_caller_itself_as_its_hooks_do(repo):
    name = "PreToolUse.mcp__mem__recall.child"
    assert Captured(repo, "codex").send(name, {"mem": "hardwon"}) == {}
    child = registry.client("codex").parse(payload("codex", name), "", {})
    calls = [payload("codex", call)["params"]["_meta"] for call in ("mcp.tools-call", "mcp.tools-call.child")]
    assert [registry.attempt_of_call(meta) for meta in [*calls, {}]] == [child.parent, child.attempt, None]


@pytest.mark.parametrize("agent", ["opencode", "cline"])
def test_start_and_prompt_in_one_callback_keep_to_one_budget(repo, agent):
    repo.write("LEARNINGS.md", "".join(f"## Rule {n}\n{f'word{n} ' * 80}\n" for n in range(12)))
    repo.write(
        "shipping/LEARNINGS.md", "".join(f"## Parcels {n}\n{ON_SHIPPING} {'box ' * 300}{n}\n" for n in "abc")
    )
    client = Captured(repo, agent)
    told = client.context(client.prompt("How are parcels weighed, in grams?"))
    assert "word11" in told and ON_SHIPPING in told and len(told) <= 9000


def test_copilots_limit_after_a_tool_is_counted_in_bytes(repo):
    repo.write(
        "src/LEARNINGS.md", "".join(f"## Rule {n}\n{'金額は整数で保存する。' * 40}{n}\n" for n in range(20))
    )
    copilot = Captured(repo, "copilot")
    assert 5000 < len(copilot.context(copilot.read()).encode()) <= 9900


@pytest.mark.parametrize(
    ("agent", "name", "again", "expected"),
    [
        *(
            (agent, name, {"stop_hook_active": True}, {"decision": "block", "reason": "Mend it."})
            for agent, name in [
                ("claude-code", "Stop"),
                ("codex", "Stop"),
                ("codex", "SubagentStop"),
                ("gemini", "AfterAgent"),
                ("copilot", "agentStop"),
            ]
        ),
        ("cursor", "stop", None, {"followup_message": "Mend it."}),
        ("opencode", "session.idle", None, {}),
    ],
)
def test_an_agent_is_sent_back_at_its_stop_where_the_client_can(agent, name, again, expected):
    client, given, argument = registry.client(agent), payload(agent, name), event_argument(agent, name)
    event = client.parse(given, argument, {})
    assert (event.name, event.sent_back, event.takes_send_back) == ("stop", False, bool(expected))
    assert client.render(event, Answer(send_back="Mend it."), given) == expected
    assert not again or client.parse(given | again, argument, {}).sent_back


@every_client
def test_fields_of_the_wrong_type_break_no_parser(agent):
    client = registry.client(agent)
    for name in Captured(None, agent).scene.values():
        given = payload(agent, name)
        for field in given:
            for odd in (None, 7, "", [7], {"parts": 7, "args": [None], "path": 7, "files": {"a": 1}}):
                event = client.parse(given | {field: odd}, event_argument(agent, name), {})
                assert event is None or event.attempt


def test_cursor_always_reads_valid_json(repo):
    done = subprocess.run(
        [BIN / "hardwon-hook", "cursor"], input=b"garbage", env=repo.env, capture_output=True
    )
    assert done.stdout == b"{}"


@every_client
def test_a_read_loads_no_other_client_and_no_guard_code(repo, agent):
    name = Captured(repo, agent).scene["read"]
    given, event = (
        payload(agent, name, repo.root),
        "afterTool" if agent == "cline" else event_argument(agent, name),
    )
    if agent == "cline":
        given["toolCall"]["toolName"] = "read_files"
    command = [sys.executable, "-v", BIN / "hardwon-hook", agent, event]
    done = subprocess.run(command, input=json.dumps(given), env=repo.env, capture_output=True, text=True)
    loaded = {line.split("'")[1] for line in done.stderr.splitlines() if line.startswith("import '")}
    clients = {f"hardwon.agents.clients.{each.replace('-', '_')}": each for each in registry.NAMES}
    assert EVERYWHERE in done.stdout or agent in ("claude-code", "codex")
    assert [clients[module] for module in loaded & set(clients)] == [agent]
    assert not {"hardwon.guards", "hardwon.agents.settings.wiring", "dataclasses", "typing"} & loaded
    assert "hardwon.core.shell.commands" not in loaded or agent == "codex"  # It reads through its shell.
