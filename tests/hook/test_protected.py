import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from tests.hook.test_imports import HEAVY, imported
from tests.support import BIN, IN_AN_AGENT, TIMEOUT_GUARD, TIMEOUT_LESSON, Agent

FIRST = "db/migrations/001.py"


@pytest.fixture
def agent(repo):
    repo.write(FIRST, "up = 1\n")
    repo.write("db/notes.txt", "Notes\n")
    repo.run("profile", "protect", "db/migrations/**", "*.{lock,pem}", "!db/migrations/README")
    repo.commit()
    return Agent(repo)


def waiting(repo, kind):
    return [item for item in repo.json("review")["items"] if item["kind"] == kind]


def allow(repo):
    repo.run("review", "admit", *(item["id"] for item in waiting(repo, "allowance")))


def stop(agent, **fields):
    return agent.send("Stop", **fields).get("reason", "")


def test_an_edit_is_denied_allowed_once_and_denied_again(agent, repo):
    reason = agent.write(FIRST, "up = 2\n")
    assert agent.write(FIRST, "up = 2\n") == reason
    [request] = waiting(repo, "allowance")
    assert FIRST in request["title"] and f"hardwon review admit {request['id']}" in reason
    repo.run("review", "admit", request["id"], env=IN_AN_AGENT, status=2)
    assert agent.write(FIRST, "up = 2\n")
    allow(repo)
    assert agent.write("db/migrations/002.py", "up = 1\n")
    assert agent.write(FIRST, "up = 2\n") is None
    assert agent.write(FIRST, "up = 3\n")
    assert len(waiting(repo, "allowance")) == 2


def test_a_refusal_is_told_to_the_attempt_that_asked(agent, repo):
    agent.write(FIRST, "up = 2\n")
    repo.run("review", "reject", waiting(repo, "allowance")[0]["id"], "--reason", "Add a new one")
    assert "turned down your request: Add a new one" in agent.write(FIRST, "up = 2\n")
    assert waiting(repo, "allowance") == []
    assert "waits in the inbox" in Agent(repo, "later").write(FIRST, "up = 2\n")


def test_shell_commands_are_denied_only_where_they_plainly_write(agent, repo):
    repo.write("loose/a.lock", "")
    (repo.root / "short").symlink_to("db/migrations")
    writes = [
        f"echo x >> {FIRST}",
        "cd db && sed -i s/1/2/ migrations/001.py",
        f"git mv {FIRST} old.py",
        "rm -rf db",
        "rm -rf .",
        "rm db/*/*.py",
        "cp db/notes.txt db/migrations",
        "cp loose/a.lock db",
        "touch short/002.py",
    ]
    others = [f"cat {FIRST} > copy.py", "cp copy.py db", "rm db/*.txt", "touch db/migrations/README"]
    assert [line for line in writes + others if agent.tries("Bash", command=line)[0]] == writes


@pytest.mark.parametrize(
    "body",
    [
        f"*** Delete File: {FIRST}",
        f"*** Update File: {FIRST}\n*** Move to: old.py\n@@\n-up = 1\n+up = 2",
        "*** Update File: db/notes.txt\n*** Move to: db/migrations/notes.txt\n@@\n-Notes\n+More",
        "*** Add File: free.py\n+a = 1\n*** Add File: deep/uv.lock\n+a",
    ],
)
def test_a_patch_cannot_delete_move_or_add_there(agent, repo, body):
    patch = {"command": f"*** Begin Patch\n{body}\n*** End Patch"}
    payload = agent.fields | {
        "hook_event_name": "PreToolUse",
        "tool_name": "apply_patch",
        "tool_input": patch,
    }
    assert "a person has protected" in json.dumps(repo.hook(payload, "codex"))


def test_of_parallel_calls_one_gets_the_allowance(agent, repo):
    agent.edit(FIRST, "1", "2")
    allow(repo)
    with ThreadPoolExecutor(6) as pool:
        reasons = list(pool.map(lambda n: Agent(repo, f"s{n}").edit(FIRST, "1", "2"), range(6)))
    assert reasons.count(None) == 1


def test_a_call_that_is_denied_for_another_reason_uses_no_allowance(agent, repo):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    agent.edit(FIRST, "1", "2")
    allow(repo)
    assert "the rule below" in agent.write(FIRST, "requests.get(url)\n")
    assert "a.lock" in agent.tries("Bash", command=f"rm {FIRST} a.lock")[0]
    assert agent.write(FIRST, "up = 2\n") is None


def test_a_write_around_the_hook_is_reported_once_to_the_agent_the_inbox_and_the_ledger(agent, repo):
    agent.start()
    agent.generates(FIRST, "up = 2\n")
    agent.generates("db/notes.txt", "Free\n")
    reason = stop(agent)
    assert FIRST in reason and "notes" not in reason
    agent.generates(FIRST, "up = 3\n")
    assert stop(agent) == ""
    [report] = waiting(repo, "report")
    with open_ledger(find_layout(str(repo.root))) as ledger:
        assert [(it.attempt, it.data["paths"]) for it in ledger.events(("went-around",))] == [
            ("session-1", [FIRST])
        ]
    repo.run("review", "admit", report["id"])
    assert repo.json("review")["items"] == [] and agent.edit(FIRST, "3", "4")


@pytest.mark.parametrize("how", ["delete", "commit", "discard"])
def test_deleting_committing_and_discarding_are_writes_too(agent, repo, how):
    repo.write(FIRST, "up = 'a person is at work'\n")
    agent.start()
    with agent.shell():
        if how == "delete":
            (repo.root / FIRST).unlink()
        elif how == "commit":
            repo.write(FIRST, "up = 2\n")
            repo.commit()
        else:
            repo.git("restore", FIRST)
    assert FIRST in stop(agent)


def test_a_persons_earlier_edit_is_not_reported(agent, repo):
    repo.write(FIRST, "up = 2\n")
    agent.start()
    agent.runs("git stash")
    agent.runs("git stash pop")
    assert stop(agent) == "" and waiting(repo, "report") == []


@pytest.mark.parametrize(
    "line", ["git merge theirs", "git merge --squash theirs && git commit -m Squash", "git stash pop", "make"]
)
def test_what_git_brought_or_a_person_wrote_is_not_reported_but_a_further_write_is(agent, repo, line):
    middle = "".join(f"step = {number}\n" for number in range(9))
    repo.write(FIRST, middle)
    repo.commit()
    repo.git("checkout", "-b", "theirs")
    repo.write(FIRST, "theirs = 1\n" + middle)
    repo.write("a.lock", "1\n")
    repo.commit()
    repo.git("checkout", "main")
    repo.write(FIRST, middle + "ours = 1\n")
    repo.commit()
    repo.write(FIRST, "stashed = 1\n")
    repo.git("stash")
    agent.start()
    agent.runs(line)
    repo.write("persons.pem", "1\n")
    assert stop(agent) == "" and waiting(repo, "report") == []
    agent.generates(FIRST, (repo.root / FIRST).read_text() + "own = 1\n")
    assert FIRST in stop(agent)


def test_an_allowed_write_is_not_reported_but_a_second_one_is(agent, repo):
    agent.start()
    child = Agent(repo, child="helper")
    child.write(FIRST, "up = 2\n")
    allow(repo)
    assert child.write(FIRST, "up = 2\n") is None
    assert stop(agent) == "" and waiting(repo, "report") == []
    agent.generates(FIRST, "up = 3\n")
    assert FIRST in stop(agent)


def test_only_a_person_changes_what_is_protected(agent, repo):
    repo.run("profile", "unprotect", "db/migrations/**", env=IN_AN_AGENT, status=2)
    assert agent.edit(FIRST, "1", "2")
    repo.run("review", "admit", waiting(repo, "request")[0]["id"])
    assert agent.edit(FIRST, "1", "2") is None
    assert "not among" in repo.run("profile", "unprotect", "db", status=2).stderr
    repo.run("profile", "unprotect", "*.{lock,pem}")
    assert agent.write("a.lock", "") is None  # An exception alone protects nothing.
    assert repo.json("profile", "protect", ".", "-C", "db")["protected"][-1] == {"glob": "db", "files": 2}
    repo.run("profile", "protect", ".")
    assert agent.write("anything", "")
    for bad in ("", "../elsewhere", "{a,b}" * 20):
        repo.run("profile", "protect", bad, status=2)


def test_protection_loads_nothing_heavy_and_nothing_at_all_where_there_is_none(agent, repo):
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": f"rm {FIRST}"}}

    def loaded():
        given = json.dumps(agent.fields | call).encode()
        modules = imported(repo, BIN / "hardwon-hook", "claude-code", given=given)[0]
        return modules - imported(repo)[0]

    assert loaded() & {*HEAVY, "hardwon.hook.protection.paths"} == {"hardwon.hook.protection.paths"}
    repo.run("profile", "unprotect", "db/migrations/**", "*.{lock,pem}")
    assert not loaded() & {"hardwon.hook.protection.paths", "hardwon.guards.allowances"}
