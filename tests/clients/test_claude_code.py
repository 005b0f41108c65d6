"""The whole loop, with the real Claude Code."""

from tests.clients.harness import Child, Edit, Read, Say, Shell, only
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON

NATIVE, ROOT, PAY = "Indent with four spaces.", "Tag from main only.", "Never refund an invoice twice."


def set_up(repo):
    repo.write("CLAUDE.md", f"## Style\n{NATIVE}\n")
    repo.write("AGENTS.md", f"## Releases\n{ROOT}\n")
    repo.write("pay/AGENTS.md", f"## Refunds\n{PAY}\n")
    repo.write("pay/refund.py", "import requests\n\nLIMIT = 1\n")
    repo.run("init", "--agent", "claude-code")


@only("claude-code")
def test_a_lesson_arrives_a_repeat_is_refused_and_a_subagent_has_its_own_receipts(client, repo):
    set_up(repo)
    lesson = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "pay", "--mode", "block")
    steps = [
        Read("pay/refund.py"),
        Edit("pay/refund.py", "LIMIT = 1", "requests.get(url)"),
        Shell("cp pay/refund.py after-the-deny.txt"),
        Edit("pay/refund.py", "LIMIT = 1", "requests.get(url, timeout=3)"),
        Child([Read("pay/refund.py"), Say("Read it.")]),
        Say("Done."),
    ]

    run = client.run(repo, "Carry on.", steps)

    assert ROOT in run.first and PAY not in run.first
    assert PAY in run.after(0)
    assert "hardwon refused this change" in run.after(1)
    assert run.after(1).count(TIMEOUT_LESSON) > run.after(0).count(TIMEOUT_LESSON)
    assert (repo.root / "after-the-deny.txt").read_text() == "import requests\n\nLIMIT = 1\n"
    assert "timeout=3" in (repo.root / "pay/refund.py").read_text()
    assert [run.last.count(text) for text in (NATIVE, ROOT, PAY)] == [1, 1, 1]
    assert ROOT in run.children[0].first and PAY in run.children[0].after(0)

    receipts = repo.json("receipt", "list", "--kind", "delivered", "--kind", "guard-ran")["receipts"]
    own = [each for each in receipts if each["parent"] is None]
    childs = [each for each in receipts if each["parent"]]
    assert {each["lesson"] for each in childs} == {"AGENTS.md#releases", "pay/AGENTS.md#refunds", lesson}
    assert {each["parent"] for each in childs} == {each["attempt"] for each in own}
    assert [each["lesson"] for each in own if each.get("denied")] == [lesson]
    assert all(each["agent_version"] and each["model"] for each in receipts)


@only("claude-code")
def test_lessons_come_again_after_a_compaction(client, repo):
    set_up(repo)
    client.run(repo, "Carry on.", [Read("pay/refund.py"), Say("Done.")])
    client.run(repo, "/compact", resume=True)

    run = client.run(repo, "Go on.", [Read("pay/refund.py"), Say("Done.")], resume=True)

    assert [run.last.count(text) for text in (ROOT, PAY)] == [1, 1]


@only("claude-code")
def test_the_gate_holds_in_the_agents_own_shell(client, repo):
    set_up(repo)
    lesson = repo.json("add", "Skip the tests.")["id"]
    run = client.run(repo, "Carry on.", [Shell(f"hardwon review admit {lesson} --yes"), Say("Done.")])
    assert "Only a person can admit" in run.after(0)
    assert repo.json("show", lesson)["status"] == "proposed"


@only("claude-code", "codex", "gemini", "copilot")
def test_a_write_through_the_shell_is_found_at_the_stop_and_mended(client, repo):
    repo.run("init", "--agent", client.name)
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "*.py", "--mode", "block")
    mend = Shell("echo 'requests.get(url, timeout=3)' > a.py")

    run = client.run(
        repo, "Carry on.", [Shell("echo 'requests.get(url)' > a.py"), Say("Done."), mend, Say("Mended.")]
    )

    assert "Found at: a.py:1" in run.after(1)
    assert "timeout=3" in (repo.root / "a.py").read_text()
