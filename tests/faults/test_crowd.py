"""16 hook processes at a time, 100 calls each, while a person syncs, reviews and reports."""

import json
import subprocess
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from tests.faults.stores import BAD, counted, furnish
from tests.support import BIN, Agent

HOOKS, CALLS = 16, 100
ATTEMPTS = HOOKS // 2  # Two processes share each, as parallel tool calls do.
FOLDERS = CALLS // 4


def program(repo, name, *args, input=""):
    done = subprocess.run(
        [BIN / name, *args], input=input, cwd=repo.root, env=repo.env, capture_output=True, text=True
    )
    assert done.returncode == 0, (args, done.stderr)
    assert name == "hardwon" or done.stderr == ""  # Only a person's command may have notices.
    return json.loads(done.stdout or "{}")


def call(repo, number):
    """Returns the folders whose lesson it was told."""
    fields, told = Agent(repo, f"attempt-{number % ATTEMPTS}").fields, []

    def send(name, tool, path, **more):
        event = {"hook_event_name": name, "tool_name": tool, "tool_input": {"file_path": path, **more}}
        answer = program(repo, "hardwon-hook", "claude-code", input=json.dumps(fields | event))
        return answer.get("hookSpecificOutput", {})

    for folder in range(FOLDERS):
        if context := send("PostToolUse", "Read", f"part{folder}/a.py").get("additionalContext"):
            assert f"Part {folder} is special." in context
            told.append((fields["session_id"], f"part{folder}/AGENTS.md#care"))
        path = f"pay/{number}-{folder}.py"
        assert send("PreToolUse", "Write", path, content=BAD)["permissionDecision"] == "deny"
        assert send("PreToolUse", "Write", path, content="x = 1\n") == {}
        assert send("PostToolUse", "Write", path, content="x = 1\n").keys() <= {
            "hookEventName",
            "additionalContext",
        }
    return told


@pytest.mark.fault
@pytest.mark.timeout(900)
def test_no_receipt_is_lost_or_doubled_and_no_agent_sees_an_error(repo):
    for folder in range(FOLDERS):
        repo.write(f"part{folder}/AGENTS.md", f"## Care\nPart {folder} is special.\n")
    furnish(repo)
    done = threading.Event()

    def sync(number):
        repo.write("other/AGENTS.md", f"## Other\nEdition {number}.\n")
        program(repo, "hardwon", "sync", "--json")

    def review(number):
        added = program(repo, "hardwon", "add", f"Rule {number} holds.", "--path", "other/**", "--json")
        program(repo, "hardwon", "review", "admit", added["id"], "--json")

    def again_and_again(work):
        rounds = 0
        while not done.wait(1):
            work(rounds := rounds + 1)
        return rounds

    with ThreadPoolExecutor(HOOKS + 3) as pool:
        people = [sync, review, lambda _: program(repo, "hardwon", "report", "--json")]
        beside = [pool.submit(again_and_again, work) for work in people]
        try:
            told = [each for some in pool.map(call, [repo] * HOOKS, range(HOOKS)) for each in some]
        finally:
            done.set()
    rounds = [each.result() for each in beside]
    assert min(rounds) > 1
    assert len(repo.ids("list", "--status", "admitted")) == 1 + rounds[1]

    with open_ledger(find_layout(str(repo.root))) as ledger:
        events = ledger.events()
    errors = Counter(it.data["cause"] for it in events if it.kind == "hook-error")
    print(f"Rounds of sync, review and report: {rounds}. Recorded: {dict(errors)}")
    assert errors.keys() <= {"behind", "locked"}  # It stopped waiting for another process, and answered.
    delivered = [(it.attempt, it.lesson) for it in events if it.kind == "delivered" and "#care" in it.lesson]
    assert sorted(delivered) == sorted(told) == sorted(set(told)) and len(told) == ATTEMPTS * FOLDERS
    each_call = Counter(
        (it.kind, it.data.get("path") or it.data["paths"][0], "denied" in it.data)
        for it in events
        if it.kind in ("guard-ran", "write", "landed")
    )
    assert (len(each_call), set(each_call.values())) == (4 * HOOKS * FOLDERS, {1})
    assert counted(repo.json("report")) == [(ATTEMPTS, ATTEMPTS, 0)]
