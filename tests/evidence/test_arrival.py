"""Real hooks, and transcripts in the shapes that the clients write. tests/clients runs the clients themselves."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.agents import transcripts
from hardwon.agents.transcripts import passage
from hardwon.evidence.arrival import catch_up
from hardwon.evidence.citations import candidates
from hardwon.store.layout import find_layout
from hardwon.store.spool import events
from hardwon.sync.run import open_workspace
from hardwon.system import files
from tests.support import Agent

TEXT = "Keep commits small. " + "A reviewer reads each of them alone. " * 8


def context(text):
    return {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [text]}}


def said(text, model="model-1"):
    return {"type": "assistant", "message": {"model": model, "content": [{"type": "text", "text": text}]}}


def user(content, **more):
    return {"type": "user", "message": {"content": content}, **more}


class Session:
    """A Claude Code attempt that was told one lesson at its start."""

    def __init__(self, repo):
        self.repo, self.file = repo, repo.root.parent / "transcript.jsonl"
        self.lesson = repo.admit(TEXT)
        repo.run("init", "--agent", "claude-code")
        self.told = Agent(repo).start(transcript_path=str(self.file), model=None)

    def writes(self, *records):
        with self.file.open("a") as file:
            file.writelines(json.dumps({"timestamp": files.now()} | each) + "\n" for each in records)

    def becomes(self, agent):
        events.record(find_layout(self.repo.root), "session-1", "attempt", agent=agent)

    def steps(self):
        return self.repo.json("receipt", "show", "--lesson", self.lesson)["lessons"][0]

    def count(self, kind):
        return self.repo.json("receipt", "list", "--kind", kind)["total"]


@pytest.fixture
def session(repo):
    return Session(repo)


def test_each_step_has_its_time_once_and_outlives_the_transcript(session, repo):
    assert "no transcript" in session.steps()["exposed"]["reason"]
    session.writes(context(session.told))
    assert session.steps()["used"] == {"at": None, "channel": None, "reason": "not cited"}
    session.writes(said(f"A private remark, as [{session.lesson}] says."), said(session.lesson))
    assert (session.count("exposed"), session.count("used")) == (1, 1)
    (repo.root / ".git/hardwon/transcripts-read.json").unlink()
    assert (session.count("exposed"), session.count("used")) == (1, 1)
    session.file.unlink()
    times = [session.steps()[kind]["at"] for kind in ("installed", "delivered", "exposed", "used")]
    assert times == sorted(times)
    assert repo.json("receipt", "show")["model"] == "model-1"
    stored = (path for path in (repo.root / ".git/hardwon").rglob("*") if path.is_file())
    assert not any(b"private remark" in path.read_bytes() for path in stored)


def test_only_a_transcript_that_changed_is_read_again(session, repo):
    workspace = open_workspace(str(repo.root))
    session.writes(context(session.told))
    assert (catch_up(workspace).read, catch_up(workspace).read) == (1, 0)
    session.writes(said("More."))
    assert catch_up(workspace).read == 1


def test_copies_of_our_text_are_neither_arrival_nor_use(session):
    told = session.told
    session.writes(
        {"type": "attachment", "attachment": {"type": "hook_success", "stdout": told, "content": told}},
        user([{"type": "tool_result", "content": told}]),
        user([{"type": "tool_result", "content": f"Exit code 1\n{told}", "is_error": True}]),
        user(f"<task-notification>{told}</task-notification>"),
        user(told, isCompactSummary=True),
        said(f"I was told: {told}"),
        said(f"[{session.lesson}]", model="<synthetic>"),
        said(f"[{session.lesson}]") | {"isSidechain": True},
        said(f"[{session.lesson}]") | {"timestamp": "2020-01-01T00:00:00Z"},
        context(told) | {"isSidechain": True},
    )
    steps = session.steps()
    assert (steps["exposed"]["reason"], steps["used"]["reason"]) == ("not in the transcript", "not cited")


@pytest.mark.parametrize("keeps_end", [False, True])
def test_text_that_the_client_cut_did_not_arrive(session, keeps_end):
    session.writes(context(session.told[:250] + "…" + session.told[-60:] * keeps_end))
    assert session.steps()["exposed"]["reason"].startswith("cut")
    assert session.count("exposed") == 0


def test_only_a_lesson_that_exists_and_is_not_its_own_proposal_is_used(session, repo):
    from hardwon.mcp.calls import call

    repo.write("app/[id]/AGENTS.md", "## Page rules\nEscape every page.\n")
    call(str(repo.root), "add", {"text": "Mine.", "_attempt": "session-1"}, {})
    (own,) = repo.ids("list", "--status", "proposed")
    section = "app/[id]/AGENTS.md#page-rules"
    session.writes(said(f"I added [{own}]; see [{section}], [0123456789ab], [{session.lesson[:6]}]."))
    assert [it["lesson"] for it in repo.json("receipt", "list", "--kind", "used")["receipts"]] == [section]


def test_a_citation_counts_for_the_version_that_the_attempt_had(session, repo):
    version = session.steps()["version"]
    session.writes(said(f"[{session.lesson}]"))
    repo.run("update", session.lesson, "Keep commits tiny.")
    repo.run("review", "admit", session.lesson)
    assert repo.json("receipt", "list", "--kind", "used")["receipts"][0]["version"] == version


@pytest.mark.parametrize(
    ("text", "id", "found"),
    [
        ("per `3fa9c1d2e4b5`.", "3fa9c1d2e4b5", True),
        ("遵循3fa9c1d2e4b5的规则", "3fa9c1d2e4b5", True),
        ("commit 3fa9c1d2e4b5aa00", "3fa9c1d2e4b5", False),
        ("As AGENTS.md#tests says.", "AGENTS.md#tests", True),
        ("As AGENTS.md#tests-2 says.", "AGENTS.md#tests", False),
        ("[timeouts, retries]", "retries", True),
        ("I set timeouts.", "timeouts", False),
        ("The <hardwon-lessons> block has [timeouts].", "timeouts", True),
    ],
)
def test_an_id_needs_brackets_unless_it_is_unmistakable(text, id, found):
    assert (id in candidates(text)) == found


def test_damaged_and_huge_lines_hide_nothing_else(session, monkeypatch):
    monkeypatch.setattr(passage, "MAX_RECORD_BYTES", 4096)
    session.file.write_bytes(b"\xff\xfe\x00\n[1]\n" + b"[" * 4000 + b"\n" + b"x" * 20_000 + b"\n")
    assert "unknown format" in session.steps()["used"]["reason"]
    session.writes(context(session.told), said("\ud800 [\0]"))
    line = json.dumps(said(f"[{session.lesson}]"))
    with session.file.open("a", buffering=1) as file:
        print(line[:-9], end="", file=file, flush=True)
        assert (session.count("exposed"), session.count("used")) == (1, 0)
        print(line[-9:], file=file)
    assert session.count("used") == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_no_transcript(session):
    os.mkfifo(session.file)
    assert "no transcript" in session.steps()["exposed"]["reason"]


def test_a_client_without_a_reader_says_so(session):
    session.becomes("cursor")
    assert session.steps()["used"]["reason"] == "hardwon cannot read the transcripts of cursor"


def test_codex_history_that_a_fork_copied_is_not_its_own(session):
    reply = {"role": "assistant", "content": [{"text": f"[{session.lesson}]"}]}
    session.becomes("codex")
    session.writes(
        {"type": "session_meta", "payload": {"id": "session-1", "subagent_history_start_ordinal": 3}},
        {"type": "session_meta", "payload": {"id": "its-parent"}, "ordinal": 1},
        {"type": "response_item", "payload": reply, "ordinal": 2},
    )
    assert session.count("used") == 0
    session.writes({"type": "response_item", "payload": reply, "ordinal": 3})
    assert session.count("used") == 1


def test_opencode_output_counts_only_if_the_hook_ran_during_that_tool(session):
    session.becomes("opencode")
    part = json.dumps({"type": "tool", "state": {"output": session.told}})
    with closing(sqlite3.connect(session.file, isolation_level=None)) as db:
        db.executescript(
            """CREATE TABLE session AS SELECT 'session-1' id, '1.0' version;
            CREATE TABLE message AS SELECT 'm' id, '{"role": "assistant"}' data;
            CREATE TABLE part (id, message_id, session_id, time_created, time_updated, data)"""
        )
        for span, exposed in (((1e12, 1.1e12), 0), ((8e12, 8.1e12), 0), ((1e12, 8e12), 1)):
            db.execute("INSERT INTO part VALUES ('p', 'm', 'session-1', ?, ?, ?)", (*span, part))
            assert session.count("exposed") == exposed


def test_typed_prompts_are_only_what_a_person_typed(session):
    session.writes(
        user("First, the parser."),
        context(session.told),
        user("<task-notification>done</task-notification>"),
        user(f"Stop hook feedback:\n{session.told}"),
        user("Base directory for this skill", isMeta=True),
        user([{"type": "tool_result", "content": "output"}]),
        user(
            [{"type": "text", "text": "<system-reminder>note"}, {"type": "text", "text": "Then the tests."}]
        ),
    )
    attempt = {"id": "session-1", "agent": "claude-code", "transcript": str(session.file)}
    assert transcripts.typed_prompts(attempt) == ["First, the parser.", "Then the tests."]


KEYS = ["type", "role", "content", "message", "messages", "text", "output", "timestamp", "ts", "id"]
KEYS += ["attachment", "payload", "data", "is_error"]
WORDS = ["user", "assistant", "gemini", "response_item", "session_meta", "user.message", "tool_result", "s"]
ODD = st.recursive(
    st.sampled_from([None, True, 1e300, -1, "0001-01-01T00:00:00+09:00", *WORDS]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=8,
)


@settings(max_examples=60)
@given(record=st.fixed_dictionaries(dict.fromkeys(KEYS, ODD)), kind=st.sampled_from(WORDS))
def test_no_reader_breaks_on_an_odd_record(tmp_path, record, kind):
    (tmp_path / "odd").write_text(json.dumps(record | {"type": kind}))
    for agent in ("claude-code", "codex", "gemini", "copilot", "opencode", "cline"):
        try:
            found = list(transcripts.passages(passage.Source(agent, str(tmp_path / "odd"), "s", None)))
        except passage.UnreadableError:
            continue
        assert all(isinstance(each.text, str) for each in found)
