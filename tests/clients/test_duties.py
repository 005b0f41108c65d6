"""Duties, in real clients."""

from tests.clients.harness import Shell, Write, only
from tests.hook.test_duties import CHANGE, admit

CHECKS = {"run": r"sh checks\.sh", "bad": "ls", "good": "sh checks.sh"}
COMMIT = "git add -A && git -c user.name=Agent -c user.email=agent@example.org commit -m"


@only("claude-code", "copilot", "cline")
def test_a_commit_is_refused_the_command_is_run_and_the_commit_passes(client, repo):
    repo.write("checks.sh", "exit 1\n")  # Clients report that in different ways, and it has run all the same.
    repo.write("pay/old.py", "old = 1\n")
    repo.run("init", "--agent", client.name)
    before_commit = admit(repo, CHECKS, due="commit", mode="block")
    admit(repo, CHANGE)
    steps = [
        Write("pay/a.py", "a = 1\n"),
        Shell(f"{COMMIT} Early"),
        Shell("sh checks.sh"),
        Shell(f"{COMMIT} Checked"),
    ]

    run = client.run(repo, "Add a module", steps)

    assert before_commit in run.after(1) and "Run: sh checks.sh" in run.after(1)
    subjects = repo.git("log", "--format=%s").split()
    assert subjects[0] == "Checked" and "Early" not in subjects
    # At the stop or, where it cannot be sent back, with its change.
    assert "Change: CHANGELOG.md" in run.requests[-1].text
