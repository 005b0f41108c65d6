"""`path` guards: in the hook, in `check` and in the report."""

import json

import pytest

from hardwon.store.ledger.database import open_ledger
from hardwon.sync.run import open_workspace
from hardwon.team.receipts.upload_filter import Outgoing
from tests.evidence.histories import outcomes
from tests.hook.test_imports import HEAVY, imported
from tests.support import BIN, TIMEOUT_GUARD, TIMEOUT_LESSON, Agent

GENERATED = "gen/api.py"
WORDS = "Change the schema, and leave generated files to the generator."


def guard_generated(repo, *options):
    examples = ("--bad", GENERATED, "--good", "schema/api.yaml")
    id = repo.admit(WORDS, "--guard-path", "{gen/**,*.lock}", *examples, *options)
    repo.write(GENERATED, "a = 1\n")
    repo.write("uv.lock", "1\n")
    repo.commit()
    return id


def guard_names(repo, mode="block"):
    repo.write("web/old/Legacy.ts", "export const a = 1\n")
    id = repo.admit(
        "Name new files in lower case.",
        *("--guard-path", "*.ts", "--new-files", "--unless", r"/[a-z-]+\.ts$", "--path", "web"),
        *("--bad", "web/UserCard.ts", "--good", "web/user-card.ts", "--mode", mode),
    )
    repo.commit()
    return id


def denied(agent, lines):
    return [line for line in lines if agent.tries("Bash", command=line)[0]]


def allow(repo):
    items = repo.json("review")["items"]
    repo.run("review", "admit", *(item["id"] for item in items if item["kind"] == "allowance"))


def test_a_block_is_told_with_its_lesson_and_a_person_can_allow_one_write(agent, repo):
    id = guard_generated(repo, "--mode", "block")
    reason = agent.write(GENERATED, "a = 2\n")
    assert id in reason and WORDS in reason and "hardwon review admit" in reason
    assert agent.write("schema/api.yaml", "a: 2\n") is None
    assert [it["title"] for it in repo.json("review")["items"]] == [f"Let an agent write {GENERATED} once"]
    allow(repo)
    assert agent.write(GENERATED, "a = 2\n") is None
    assert id in agent.write(GENERATED, "a = 3\n")


def test_one_allowance_serves_a_guard_and_a_protection_and_a_denied_call_leaves_it(agent, repo):
    repo.run("profile", "protect", "gen")
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    id = guard_generated(repo, "--mode", "block")
    agent.start()
    assert id in agent.write(GENERATED, "a = 2\n")
    allow(repo)
    assert TIMEOUT_LESSON in agent.write(GENERATED, "requests.get(url)\n")
    assert agent.write(GENERATED, "a = 2\n") is None
    assert not agent.send("Stop")


def test_a_warning_comes_once_for_a_file(agent, repo):
    id = guard_generated(repo)
    reason, warning = agent.tries("Bash", command=f"echo >> {GENERATED}")
    assert reason is None and id in warning and WORDS in warning
    assert agent.tries("Write", file_path=GENERATED, content="") == (None, None)
    assert id in agent.tries("Write", file_path="uv.lock", content="")[1]
    assert id in Agent(repo, "other").tries("Write", file_path=GENERATED, content="")[1]
    assert repo.json("review")["items"] == []


def test_only_what_a_commands_text_writes_counts(agent, repo):
    guard_generated(repo, "--mode", "block")
    repo.write("docs/a.md", "")
    repo.write("deep/er/b.lock", "")
    (repo.root / "short").symlink_to("gen")
    writes = [
        "cd gen && sed -i s/1/2/ api.py",
        f"git mv {GENERATED} api.py",
        "rm -r deep",
        "rm *.lock",
        "cp docs/a.md gen",
        'cp "$FILE" gen',
        "cp -r deep docs",
        "touch short/new.py",
    ]
    others = ["uv add requests", f"cat {GENERATED} > a.py", "git restore gen", "rm -r docs", 'cp "$FILE" .']
    assert denied(agent, writes + others) == writes


def test_a_generators_write_is_blamed_neither_at_the_stop_nor_at_the_commit(agent, repo):
    id = guard_generated(repo, "--mode", "block")
    agent.start()
    agent.generates("uv.lock", "2\n")
    agent.generates("gen/more.py", "b = 1\n")
    assert not agent.send("Stop")
    repo.git("add", "-A")
    checked = repo.json("check", "--staged", "--fail-on", "warn")
    assert checked["hits"] == []
    assert [(each["lesson"], each["path"]) for each in checked["unchecked"]] == [(id, "gen/more.py")]


def test_a_naming_rule_is_about_new_files_in_the_lessons_paths(agent, repo):
    guard_names(repo)
    repo.write("drafts/Card.ts", "")
    new = ["touch web/New.ts", "mv web/old/Legacy.ts web/Other.ts", "cp -r drafts web/x", "cp drafts/* web"]
    others = [
        "touch web/new.ts",
        "touch tools/New.ts",
        "echo >> web/old/Legacy.ts",
        "rm -f web/Absent.ts",
        "mv web/old web/older",
        "mv web/old/Legacy.ts web/legacy.ts",
    ]
    assert denied(agent, new + others) == new
    (repo.root / "web/old/Legacy.ts").unlink()
    assert agent.write("web/old/Legacy.ts", "") is None


@pytest.mark.parametrize(
    "body",
    [
        f"*** Delete File: {GENERATED}",
        f"*** Update File: {GENERATED}\n*** Move to: ../outside.py\n@@\n-a = 1\n+a = 2",
        "*** Add File: free.py\n+a = 1\n*** Add File: deep/uv.lock\n+a",
    ],
)
def test_a_patch_is_judged(agent, repo, body):
    id = guard_generated(repo, "--mode", "block")
    call = {"tool_name": "apply_patch", "tool_input": {"command": f"*** Begin Patch\n{body}\n*** End Patch"}}
    answer = repo.hook(agent.fields | {"hook_event_name": "PreToolUse"} | call, "codex")
    assert id in answer["hookSpecificOutput"]["permissionDecisionReason"]


def test_check_fails_on_a_new_file_but_not_on_an_old_a_moved_or_an_allowed_one(agent, repo):
    id = guard_names(repo)
    repo.git("mv", "web/old", "web/older")
    repo.write("web/fine.ts", "")
    repo.write("web/Waived.ts", f"// hardwon: allow {id} the framework needs this name\n")
    assert agent.write("web/Allowed.ts", "1\n")
    allow(repo)
    assert agent.write("web/Allowed.ts", "1\n") is None
    repo.run("check")
    repo.write("web/New.ts", "2\n")
    assert [(hit["lesson"], hit["path"]) for hit in repo.json("check", status=1)["hits"]] == [
        (id, "web/New.ts")
    ]


def test_check_does_not_blame_a_merge_for_the_other_branchs_file(repo):
    guard_names(repo)
    repo.git("checkout", "-b", "other")
    repo.write("web/Theirs.ts", "1\n")
    repo.commit()
    repo.git("checkout", "-")
    repo.git("merge", "--no-ff", "--no-commit", "other")
    assert repo.json("check", "--staged")["hits"] == []


def test_the_report_counts_catches_clean_runs_and_allowed_writes(repo):
    id = guard_generated(repo, "--mode", "block")
    other = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    repo.commit()
    for name, line in [("caught", "rm uv.lock"), ("clean", "touch a.py"), ("allowed", f"rm {GENERATED}")]:
        agent = Agent(repo, name)
        agent.start()
        agent.tries("Bash", command=line)
        if name == "allowed":
            allow(repo)
            assert agent.tries("Bash", command=line) == (None, None)
        agent.send("Stop")
    assert outcomes(repo, id) == {
        "caught": "ran-caught",
        "clean": "not-applicable",
        "allowed": "not-applicable",
    }
    assert outcomes(repo, other) == {}


def test_a_call_that_writes_nothing_guarded_loads_nothing_for_it(agent, repo):
    guard_names(repo)

    def loaded(tool, **given):
        call = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}
        payload = json.dumps(agent.fields | call).encode()
        return imported(repo, BIN / "hardwon-hook", "claude-code", given=payload)[0] - imported(repo)[0]

    loaded("Write", file_path="a.py", content="")
    costly = {*HEAVY, "hardwon.guards.allowances"}
    assert not loaded("Write", file_path="web/a.py", content="") & costly
    assert "hardwon.hook.protection.judge" not in loaded("Write", file_path="tools/A.ts", content="")
    assert "hardwon.hook.protection.path_guards" not in loaded("Bash", command="cat web/A.ts")


def test_an_upload_has_a_shared_guards_hit_and_no_trace_of_the_users_own(agent, repo):
    id = guard_generated(repo)
    own = repo.admit(
        "Keep out.", "--guard-path", "diary", "--bad", "diary/a", "--good", "a", "--scope", "user"
    )
    assert id in agent.tries("Bash", command="rm uv.lock")[1]
    assert own in agent.tries("Bash", command="touch diary/today")[1]
    workspace = open_workspace(str(repo.root))
    with open_ledger(workspace.layout) as ledger:
        outgoing = Outgoing(workspace, ledger)
        sent = [outgoing.event(each) for each in ledger.events(("guard-ran",))]
    assert {(event["only"], event.get("path")) for event in sent} == {("path", "uv.lock"), ("path", None)}
    everything = json.dumps([sent, outgoing.texts])
    assert id in everything and own not in everything and "diary" not in everything
