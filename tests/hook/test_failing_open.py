import os
import shutil
import sqlite3
import subprocess

import pytest

from hardwon.system.locks import Locked
from tests.support import BIN, TIMEOUT_GUARD, TIMEOUT_LESSON, Agent, Repo

BAD = "requests.get(url)\n"


def errors(repo):
    return [each["cause"] for each in repo.json("receipt", "list", "--kind", "hook-error")["receipts"]]


@pytest.fixture
def guarded(agent, repo):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    return agent


@pytest.mark.parametrize(
    "garbage", [b"", b"\xff\x00", b"[1]", b"[" * 100_000, b" " * 17_000_000], ids=range(5)
)
def test_garbage_gets_one_message_and_is_recorded(agent, repo, garbage):
    argv = [BIN / "hardwon-hook", "claude-code"]
    done = subprocess.run(argv, input=garbage, cwd=repo.root, env=repo.env, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (0, b"", 1)
    assert errors(repo) == ["bad_input"]


@pytest.mark.parametrize("given", [None, "text", {"file_path": 3}, {"file_path": "a\0b", "content": []}])
def test_odd_tool_input_is_let_through(guarded, repo, given):
    for name in ("PreToolUse", "PostToolUse"):
        assert guarded.send(name, tool_name="Write", tool_input=given) == {}
    assert errors(repo) == []


def test_a_repository_that_does_not_use_hardwon_is_left_alone(agent, repo):
    other = Repo.create(repo.root.with_name("other"), repo.env)
    other.write("GEMINI.md", "## Rule\nText.\n")
    assert Agent(other).start() == agent.read("../other/GEMINI.md") == ""
    assert not (other.root / ".git/hardwon").exists()


def test_locked_stores_lose_no_deny(guarded, repo):
    repo.run("status")
    stores = repo.root / ".git/hardwon"
    ledger = sqlite3.connect(stores / "ledger.db")
    ledger.execute("BEGIN EXCLUSIVE")
    with Locked(str(stores / "spool/session-1.jsonl")), Locked(str(stores / "sync.lock")):
        repo.write("pay/AGENTS.md", "## Changed\nWhile locked.\n")
        assert guarded.write("pay/a.py", BAD)
        assert "Never refund" in guarded.read("pay/refund.py")
    ledger.close()
    assert set(errors(repo)) == {"locked", "behind"}


def test_a_failure_to_record_changes_no_answer(guarded, repo):
    spool = repo.root / ".git/hardwon/spool"
    shutil.rmtree(spool)
    spool.write_text("in the way")
    assert guarded.write("pay/a.py", BAD)
    assert "Never refund" in guarded.read("pay/refund.py")


@pytest.mark.parametrize("damage", [os.remove, lambda file: file.write_bytes(b"junk")])
def test_a_lost_index_is_rebuilt_in_time_to_deny(guarded, repo, damage):
    damage(repo.root / ".git/hardwon/index.db")
    assert guarded.write("pay/a.py", BAD)


def test_the_sync_that_a_hook_starts_imports_nothing_from_the_repository(agent, repo):
    repo.write("yaml.py", "open('imported', 'w')\n")
    repo.write("pay/AGENTS.md", "## Changed\nNew text.\n")
    assert "New text." in agent.read("pay/refund.py")
    assert not (repo.root / "imported").exists()


def test_a_missed_deadline_lets_the_agent_go_on_and_is_recorded(agent, repo):
    env = repo.env | {"HARDWON_HOOK_DEADLINE": "0.2"}
    argv = [BIN / "hardwon-hook", "claude-code"]
    with subprocess.Popen(
        argv, stdin=subprocess.PIPE, stderr=subprocess.PIPE, cwd=repo.root, env=env
    ) as hook:
        assert hook.wait(30) == 0  # Its input never ends.
    assert errors(repo) == ["deadline"]
    assert repo.json("status")["last_hook_error"]["cause"] == "deadline"


def test_a_half_written_event_costs_no_other(agent, repo):
    agent.start()
    with open(repo.root / ".git/hardwon/spool/session-1.jsonl", "ab") as spool:
        spool.write(b'\n{"kind":"delivered","id":"torn')
    repo.run("status")
    assert agent.read("pay/refund.py")
    assert repo.json("status")["receipts"]["delivered"] == 2
