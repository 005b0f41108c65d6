"""The harness itself, without hardwon: a scripted step really happens in each client."""

from tests.clients.harness import Child, Compact, Edit, Read, Say, Shell, Write, only


def test_each_step_happens_in_the_real_client(client, repo):
    repo.write("src/app.py", "limit = 7  # parent reads this\n")
    repo.write("notes.txt", "child reads this\n")
    child = Child([Read("notes.txt"), Write("child.txt", "from the child\n"), Say("child reports back")])
    shell = Shell(
        "expr 6000 + 1234; printenv GREETING; which hardwon-hook; python -c 'import hardwon; print(7**7)'"
    )
    steps = [
        Read("src/app.py"),
        Write("src/new.py", "a = 1\nb = 2\n"),
        Edit("src/app.py", "7", "8"),
        shell,
        child,
    ]

    run = client.run(repo, "Tidy the project", [*steps, Say("all finished")], env={"GREETING": "good day"})

    assert "Tidy the project" in run.first
    assert "parent reads this" not in run.first
    assert "parent reads this" in run.after(0)
    assert (repo.root / "src/new.py").read_text() == "a = 1\nb = 2\n"
    assert (repo.root / "src/app.py").read_text() == "limit = 8  # parent reads this\n"
    for printed in ("7234", "good day", "bin/hardwon-hook", str(7**7)):
        assert printed in run.after(shell)
    assert "child reads this" in run.children[0].after(0)
    assert "parent reads this" not in run.children[0].last
    assert (repo.root / "child.txt").read_text() == "from the child\n"
    assert "child reports back" in run.after(child)
    assert "all finished" in run.output


@only("claude-code", "codex", "gemini", "copilot", "opencode")
def test_a_resumed_session_keeps_its_history(client, repo):
    client.run(repo, "The first request")
    run = client.run(repo, "The second request", resume=True)
    assert "The first request" in run.first
    assert "The second request" in run.first


def test_compaction_drops_what_was_read(client, repo):
    repo.write("notes.txt", "soon forgotten\n")
    run = client.run(repo, "Read the notes", [Read("notes.txt"), Shell("echo later"), Compact()])
    assert "soon forgotten" in run.after(0)
    assert "soon forgotten" not in run.after(2)
