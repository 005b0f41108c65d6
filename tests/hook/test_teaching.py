"""The hook asks the agent to propose what it is taught, and tells the person what came of it."""

import json

import pytest

from hardwon.mcp.calls import call
from tests.support import BIN, IN_AN_AGENT, Agent

ASKS = "propose it with hardwon's `add` tool"
REJECTED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected "
    "(eg. if it was a file edit, the new_string was NOT written to the file). "
)
WITH_WORDS = REJECTED + "To tell you how to proceed, the user said:\ndon't mock the database"
BARE = REJECTED + "STOP what you are doing and wait for the user to tell you how to proceed."
NO_MOCKS = "Do not mock the database."


@pytest.fixture
def agent(repo):
    repo.write("pay/refund.py", "LIMIT = 1\n")
    repo.run("init", "--agent", "claude-code")
    repo.commit()
    agent = Agent(repo)
    agent.fields["transcript_path"] = str(repo.root.parent / "transcript.jsonl")
    return agent


def result(agent, id, text, is_error=True):
    block = {"type": "tool_result", "content": text, "is_error": is_error, "tool_use_id": id}
    with open(agent.fields["transcript_path"], "a") as file:
        print(json.dumps({"type": "user", "message": {"role": "user", "content": [block]}}), file=file)


def around_shell(agent, line, action):
    given = {"tool_name": "Bash", "tool_input": {"command": line}}
    agent.send("PreToolUse", **given)
    action()
    return agent.send("PostToolUse", **given)


def commits(agent, subject):
    answer = around_shell(agent, "git commit -aF message", lambda: agent.repo.commit(subject))
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def adds(agent, text):
    """Over MCP. Returns the hook's answer after the call."""
    given = {"tool_name": "mcp__hardwon__add", "tool_input": {"text": text}}
    stamped = agent.send("PreToolUse", **given)["hookSpecificOutput"]["updatedInput"]
    call(str(agent.repo.root), "add", stamped, {})
    return agent.send("PostToolUse", **given)


def proposals(repo):
    return repo.json("list", "--status", "proposed")["lessons"]


def test_each_context_of_a_parent_is_asked_once_even_with_no_lessons(agent, repo):
    assert ASKS in agent.whole_start()
    assert agent.whole_start("resume") == ""
    assert ASKS in agent.whole_start("compact")
    assert Agent(repo, child="helper").whole_start() == ""


def test_the_command_is_named_in_full_where_it_is_not_on_the_path(agent):
    assert "`hardwon add TEXT`" in agent.whole_start()
    assert f"`{BIN}/hardwon add TEXT`" in agent.whole_start("clear", env={"PATH": "/usr/bin:/bin"})


def test_a_rejection_with_words_is_reminded_of_once_and_an_attempt_twice(agent):
    reminded = []
    for id in ("a", "a", "b", "c"):
        result(agent, id, WITH_WORDS)
        reminded.append(ASKS in agent.read("pay/refund.py"))
    assert reminded == [True, False, True, False]


def test_after_a_bare_rejection_the_words_are_the_next_prompt(agent):
    result(agent, "a", BARE)
    assert agent.read("pay/refund.py") == ""
    assert ASKS in agent.prompt("no, use the real database")
    assert agent.prompt("go on") == ""


def test_a_quoted_rejection_and_a_damaged_transcript_remind_of_nothing(agent):
    result(agent, "a", WITH_WORDS, is_error=False)
    result(agent, "b", f"grep found: {WITH_WORDS}")
    with open(agent.fields["transcript_path"], "a") as file:
        print(f'{{"message": "{WITH_WORDS}', json.dumps([WITH_WORDS]), sep="\n", file=file)
    assert agent.read("pay/refund.py") == ""
    assert not agent.repo.json("receipt", "list", "--kind", "hook-error")["receipts"]


def test_an_agent_that_proposes_by_itself_is_not_reminded(agent):
    result(agent, "a", WITH_WORDS)
    assert "hookSpecificOutput" not in adds(agent, NO_MOCKS)
    assert agent.read("pay/refund.py") == ""


def test_only_a_fix_that_the_agent_committed_is_reminded_of(agent, repo):
    agent.whole_start()
    repo.commit("Fix what the person found")
    assert commits(agent, "Add a prefix") == ""
    assert f"hardwon learn {repo.git('rev-parse', 'HEAD')[:12]}" not in commits(agent, "docs: fix a link")
    told = commits(agent, "Fix the double refund")
    assert f"hardwon learn {repo.git('rev-parse', 'HEAD')[:12]}" in told


def test_one_setting_silences_the_request_and_the_reminders(agent, repo):
    repo.write(".hardwon/config.toml", "[learn]\nremind = false\n")
    result(agent, "a", WITH_WORDS)
    assert [agent.whole_start(), agent.read("pay/refund.py"), commits(agent, "Fix it")] == ["", "", ""]


def test_the_person_is_told_once_of_a_proposal_and_of_a_repeat(agent, repo):
    line = adds(agent, NO_MOCKS)["systemMessage"]
    (lesson,) = proposals(repo)
    assert NO_MOCKS in line and f"review admit {lesson['id']}" in line and "\n" not in line
    assert agent.send("Stop") == {}

    repo.run("review", "admit", lesson["id"])
    assert "says that already" in adds(Agent(repo, "session-2"), NO_MOCKS)["systemMessage"]


def test_the_shell_and_mcp_share_one_attempt_and_one_cap(agent, repo):
    repo.write(".hardwon/config.toml", "[learn]\nmax_proposals = 2\n")
    adds(agent, "One.")
    answer = around_shell(agent, "hardwon add Two.", lambda: repo.run("add", "Two.", env=IN_AN_AGENT))
    around_shell(agent, "hardwon add Three.", lambda: repo.run("add", "Three.", env=IN_AN_AGENT, status=2))
    adds(agent, "Four.")

    assert "Two." in answer["systemMessage"]
    assert {each["text"]: each["attempt"] for each in proposals(repo)} == {
        "One.": "session-1",
        "Two.": "session-1",
    }


@pytest.mark.parametrize(
    ("edited", "said", "paths", "kind"),
    [
        (["pay/refund.py", "pay/tests/a.py"], "no, don't mock the database here", ["pay"], "constraint"),
        (["pay/refund.py", "setup.py"], "use pnpm", [], "constraint"),
        ([], "we deploy on Tuesdays", [], "fact"),
    ],
)
def test_remember_keeps_the_files_in_hand_and_knows_a_rule(agent, repo, edited, said, paths, kind):
    agent.prompt("Earlier work.")
    agent.write("mail/send.py", "x = 1\n")
    agent.send("Stop")
    agent.prompt("Now the refunds.")
    for path in edited:
        agent.write(path, "x = 2\n")
    agent.send("Stop")

    agent.prompt(f"remember: {said}")

    assert [(each["paths"], each["kind"]) for each in proposals(repo)] == [(paths, kind)]


def test_remembering_what_a_rule_says_proposes_nothing(agent, repo):
    repo.write("AGENTS.md", f"## Tests\nKeep them quick. {NO_MOCKS}\n")
    line = agent.send("UserPromptSubmit", prompt="remember: don't mock the database")["systemMessage"]
    assert "AGENTS.md#tests" in line and not proposals(repo)
