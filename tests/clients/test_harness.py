"""The harness itself, without hardwon: a scripted step really happens in each client."""

import fcntl
import json
import os
import tempfile

from tests.clients.harness import Child, Compact, Edit, Read, Say, Shell, Write, only, sandbox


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


@only("claude-code", "copilot")
def test_the_compact_command_drops_what_was_read(client, repo):
    repo.write("notes.txt", "soon forgotten\n")
    assert "soon forgotten" in client.run(repo, "Read the notes", [Read("notes.txt")]).last
    assert client.run(repo, "/compact", resume=True).housekeeping
    assert "soon forgotten" not in client.run(repo, "Go on", resume=True).first


@only("codex", "opencode")
def test_a_full_window_drops_what_was_read(client, repo):
    repo.write("notes.txt", "soon forgotten\n")
    run = client.run(repo, "Read the notes", [Read("notes.txt"), Shell("echo later"), Compact()])
    assert "soon forgotten" in run.after(0)
    assert "soon forgotten" not in run.after(2)


LOOK_AROUND = """
import fcntl, json, os, subprocess, sys

lock = open("lock", "w")
fcntl.flock(lock, fcntl.LOCK_EX)
subprocess.Popen(["sleep", "60"], pass_fds=[lock.fileno()], start_new_session=True)
print(json.dumps({
    "interfaces": subprocess.check_output([sys.argv[1], "-brief", "link", "show", "up"], text=True),
    "environment": sorted(os.environ),
    "outside": os.path.exists(sys.argv[2]),
    "home": os.path.exists(sys.argv[3]) and os.stat(sys.argv[3]).st_dev,
}))
"""


@only("claude-code")
def test_the_sandbox_shuts_the_machine_out_and_leaves_no_process(client, repo, tmp_path):
    real_home = min(sandbox.REAL_HOMES)
    with tempfile.NamedTemporaryFile(dir="/tmp") as outside:
        status, output = sandbox.run(
            ["python", "-c", LOOK_AROUND, sandbox.find("ip"), outside.name, real_home],
            cwd=repo.root,
            env=repo.env,
            folders=[tmp_path],
            route=None,
            timeout=60,
        )
    assert status == 0, output
    seen = json.loads(output)
    assert [line.split()[0] for line in seen["interfaces"].splitlines()] == ["lo"]
    assert seen["environment"] == sorted([*repo.env, "PWD", "TMPDIR"])
    assert not seen["outside"]
    assert seen["home"] != os.stat(real_home).st_dev
    with open(repo.root / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Raises while `sleep` lives.
