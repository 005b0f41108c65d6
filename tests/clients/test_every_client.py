"""Delivery, guards, MCP and receipts, in each real client."""

import os

import pytest

from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from tests.agents.lessons import EVERYWHERE, ON_BILLING, ON_SHIPPING, REFUSAL, WARNING, teach
from tests.clients.harness import Call, Child, Compact, Mcp, Read, Shell, Write, only


def attempts(repo):
    with open_ledger(find_layout(str(repo.root))) as ledger:
        return ledger.attempts()


def receipts(repo, kind):
    return repo.json("receipt", "list", "--kind", kind)["receipts"]


def test_lessons_guards_and_mcp_reach_the_model_and_each_attempt_has_its_own_receipts(client, repo):
    ids = teach(repo, client.name)
    search = Mcp("hardwon", "search", {"query": "invoices cents"})
    # Cline offers its subagents no MCP tool.
    childs_search = [] if client.name == "cline" else [Mcp("hardwon", "search", {"query": "parcels grams"})]
    child = Child([Read("shipping/box.py"), Write("billing/child.py", "eval(x)\n"), *childs_search])
    steps = [
        read := Read("billing/pay.py"),
        bad := Write("billing/new.py", "eval(x)\n"),
        doubtful := Write("billing/loud.py", "print(x)\n"),
        search,
        child,
        late_read := Read("shipping/box.py"),
        gated := Shell("hardwon uninstall"),
    ]

    run = client.run(repo, "Tidy up", steps)

    assert EVERYWHERE in run.first and ON_BILLING not in run.first
    assert ON_BILLING in run.after(read)
    assert "hardwon refused" in run.after(bad) and REFUSAL in run.after(bad)
    assert not (repo.root / "billing/new.py").exists()
    assert "hardwon let this change through" in run.after(doubtful) and WARNING in run.after(doubtful)
    assert (repo.root / "billing/loud.py").exists()
    assert run.after(search).count(ON_BILLING) > run.after(doubtful).count(ON_BILLING)
    helper = run.children[0]
    assert EVERYWHERE in helper.after(0) and ON_SHIPPING in helper.after(0)
    assert "hardwon refused" in helper.after(1) and not (repo.root / "billing/child.py").exists()
    assert ON_SHIPPING not in run.after(child) and ON_SHIPPING in run.after(late_read)
    assert "Only a person can" in run.after(gated)

    known = attempts(repo)
    [root] = [id for id, attempt in known.items() if "parent" not in attempt]
    children = [id for id, attempt in known.items() if attempt.get("parent") == root]
    assert len(known) == 1 + len(children) == (1 if client.name == "gemini" else 2)
    credited = next(iter(children), None)
    assert all(attempt["agent"] == client.name for attempt in known.values())
    assert all(os.path.isfile(attempt["transcript"]) for attempt in known.values())
    assert known[root]["model"]
    assert known[root].get("agent_version") or client.name == "gemini"

    def who(kind, **match):
        return [each["attempt"] for each in receipts(repo, kind) if match.items() <= each.items()]

    # Cline has an event after a refused call too.
    assert who("delivered", lesson=ids["billing"]) == [credited] * (ON_BILLING in helper.last) + [root]
    assert who("delivered", lesson=ids["shipping"]) == [root, credited]
    assert who("guard-ran", path="billing/new.py") == [root]
    assert who("guard-ran", path="billing/child.py") == [credited]
    assert who("retrieved", lesson=ids["billing"]) == [root]
    assert who("retrieved", lesson=ids["shipping"]) == [credited] * len(childs_search)
    assert all(each["attempt"] or each["unattributed"] for each in receipts(repo, "delivered"))
    assert receipts(repo, "hook-error") == []
    with open_ledger(find_layout(str(repo.root))) as ledger:
        assert ledger.count(("stop",), attempt=root)
        assert [each.data["paths"] for each in ledger.events(("landed",))] == [["billing/loud.py"]]


def test_a_teammate_without_hardwon_loses_no_tool(client, repo):
    repo.run("init", "--agent", client.name)
    client.run(
        repo, "Add a file", [Write("new.py", "a = 1\n")], env={"PATH": "/tmp/client/bin:/usr/bin:/bin"}
    )
    assert (repo.root / "new.py").exists()
    assert attempts(repo) == {}


def test_remember_makes_a_proposal_from_what_the_person_typed(client, repo):
    teach(repo, client.name)
    client.run(repo, 'remember: release notes go in the "news" folder')
    texts = [lesson["text"] for lesson in repo.json("list", "--status", "proposed")["lessons"]]
    assert 'release notes go in the "news" folder' in texts


@only("copilot")
@pytest.mark.parametrize("wired", [("claude-code",), ("claude-code", "copilot")])
def test_copilot_is_answered_once_and_by_name_when_it_runs_claude_codes_hooks(client, repo, wired):
    teach(repo, *wired)
    search = Mcp("hardwon", "search", {"query": "parcels grams"})
    steps = [Read("billing/pay.py"), Write("billing/new.py", "eval(x)\n"), Child([]), search]
    run = client.run(repo, "Tidy up", steps)
    assert run.last.count(EVERYWHERE) == run.last.count(ON_BILLING) == run.last.count("hardwon refused") == 1
    assert EVERYWHERE in run.children[0].first
    [ran] = receipts(repo, "guard-ran")
    assert {each["attempt"] for each in receipts(repo, "retrieved")} == {ran["attempt"]}
    assert [attempt["agent"] for attempt in attempts(repo).values()] == ["copilot", "copilot"]


@only("codex")
def test_a_patch_in_codexs_shell_is_judged_once_however_it_is_started(client, repo):
    teach(repo, client.name)

    def heredoc(start, path):
        return Shell(
            f"{start}apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {path}\n+eval(x)\n*** End Patch\nEOF"
        )

    steps = [
        heredoc("", "billing/a.py"),
        heredoc("cd billing && ", "b.py"),
        heredoc("true; cd billing; ", "c.py"),
    ]
    run = client.run(repo, "Tidy up", steps)
    assert run.last.count("hardwon refused") == 3
    assert sorted(each["path"] for each in receipts(repo, "guard-ran")) == [f"billing/{n}.py" for n in "abc"]
    assert [file.name for file in (repo.root / "billing").iterdir()] == ["pay.py"]


@only("codex", "opencode")
def test_lessons_come_again_after_compaction(client, repo):
    teach(repo, client.name)
    steps = [Read("billing/pay.py"), Shell("echo later"), Compact(), Read("billing/pay.py")]
    run = client.run(repo, "Tidy up", steps)
    assert ON_BILLING not in run.after(2)
    assert ON_BILLING in run.after(3) and EVERYWHERE in run.after(3)


@only("copilot")
def test_lessons_come_again_after_the_compact_command(client, repo):
    teach(repo, client.name)
    client.run(repo, "Tidy up", [Read("billing/pay.py")])
    client.run(repo, "/compact", resume=True)
    run = client.run(repo, "Go on", [Read("billing/pay.py")], resume=True)
    assert EVERYWHERE in run.first and ON_BILLING in run.after(0)


@only("claude-code")
def test_naming_the_caller_does_not_skip_the_users_permission(client, repo):
    teach(repo, client.name)
    run = client.run(repo, "Tidy up", [Call("mcp__hardwon__search", {"query": "invoices cents"})])
    assert "haven't granted" in run.after(0) and ON_BILLING not in run.after(0)


@only("codex")
def test_doctor_knows_when_codex_trusts_our_hooks(client, repo):
    teach(repo, client.name)
    client.trust_hooks = False
    assert EVERYWHERE not in client.run(repo, "Tidy up").first
    assert "8 of our hooks are not trusted" in repo.run("doctor").stdout

    client.approve_hooks(repo)
    assert EVERYWHERE in client.run(repo, "Tidy up").first
    assert repo.json("doctor")["ok"]


@only("claude-code")
def test_a_file_that_claude_code_loads_is_exposed_and_the_sessions_end_is_recorded(client, repo):
    repo.write("CLAUDE.md", "## Style\nKeep functions short.\n")
    repo.run("init", "--agent", client.name)
    client.run(repo, "Tidy up")
    exposed = [(each["lesson"], each["evidence"]) for each in receipts(repo, "exposed")]
    assert ("CLAUDE.md#style", "load event") in exposed
    with open_ledger(find_layout(str(repo.root))) as ledger:
        assert ledger.events(("stop",))[-1].data == {"final": True}


@only("opencode", "cline")
def test_a_plugin_lets_the_agent_go_on_when_the_hook_hangs_or_prints_garbage(client, repo):
    repo.run("init", "--agent", client.name)
    script = (
        "#!/bin/sh\ncase $2 in *efore*[Tt]ool|*.before) exec sleep 100;; *) echo garbage; exit 2;; esac\n"
    )
    repo.write("bin/hardwon-hook", script).chmod(0o755)
    path = f"{repo.root}/bin:/tmp/client/bin:/usr/bin:/bin"
    client.run(repo, "Add a file", [Write("new.py", "a = 1\n")], env={"PATH": path}, timeout=90)
    assert (repo.root / "new.py").exists()
