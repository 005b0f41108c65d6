"""A disk with no room, and a .git that cannot be written."""

import json
import os
import resource
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.faults.stores import BAD, answers_rightly, counted, furnish, write_import
from tests.support import BIN, Agent, Repo

pytestmark = pytest.mark.fault


class Hindered(Repo):
    """Commands and hooks are real processes, started through `prefix`."""

    prefix = ()
    limit = None

    def start(self, program, *args, input=""):
        def limited():
            if self.limit is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (self.limit, self.limit))

        argv = [*self.prefix, BIN / program, *args]
        env = self.env | {"PYTHONDONTWRITEBYTECODE": "1"}
        options = {"capture_output": True, "text": True, "preexec_fn": limited}
        return subprocess.run(argv, input=input, cwd=self.root, env=env, **options)

    def hook(self, payload, *args, env=None):
        done = self.start("hardwon-hook", "claude-code", input=json.dumps(payload))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def json(self, *args, status=0):
        done = self.start("hardwon", *args, "--json")
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)


@contextmanager
def on_a_small_disk(repo):
    """A copy on a tmpfs, mounted where only the processes that we start can see it."""
    seed = shutil.copytree(repo.root, repo.root.with_name("seed"))
    script = 'mount -t tmpfs -o size=4m none "$1" && cp -R "$2/." "$1" && echo && read _'
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs util-linux")
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script, "sh", repo.root, seed], **options) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs to mount a tmpfs")
        hindered = Hindered(repo.root, repo.env)
        enter = ("nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials")
        hindered.prefix = (*enter, "env", f"--chdir={repo.root}")
        yield hindered, Repo(Path(f"/proc/{holder.pid}/root{repo.root}"), repo.env)


@pytest.fixture(params=["tmpfs", "file size limit"])
def disk(request, repo):
    """The repository as processes see it and as the test does, and a function that leaves so many bytes."""
    furnish(repo)
    if request.param == "file size limit":
        hindered = Hindered(repo.root, repo.env)
        yield hindered, repo, lambda room: setattr(hindered, "limit", room)
        return
    with on_a_small_disk(repo) as (hindered, seen):

        def leave(room):
            with open(seen.root / ".git/filler", "wb", buffering=0) as file:
                with suppress(OSError):
                    while room is not None:
                        file.write(b"x" * 65536)
                file.truncate(max(file.tell() - (room or 0), 0))

        yield hindered, seen, leave


def test_on_a_full_disk_hooks_answer_from_the_files_and_commands_change_nothing(disk, tmp_path):
    repo, seen, leave = disk
    proposed = repo.json("add", "Be brief.")["id"]
    Agent(repo, "before").tries("Write", file_path="pay/a.py", content=BAD)
    repo.json("report")
    Agent(repo, "before").read("pay/refund.py")
    seen.write("pay/AGENTS.md", "## Refunds\nRefund within a day.\n")
    before, agent = seen.snapshot(), Agent(repo)
    for lost in ("nothing", "index.db"):
        (seen.root / ".git/hardwon" / lost).unlink(missing_ok=True)
        leave(0)
        agent.start()
        assert "Refund within a day." in agent.read("pay/refund.py")
        assert agent.write("pay/a.py", BAD)
        assert agent.send("Stop") == {}
    assert proposed in [it["id"] for it in repo.json("list")["lessons"]]
    lessons = write_import(tmp_path / "lessons.jsonl", 3)
    for command in (("add", "More."), ("review", "admit", proposed), ("import", lessons), ("report",)):
        assert "free space" in repo.json(*command, status=2)["error"]["next_action"]
    assert seen.snapshot() == before

    leave(None)
    report = repo.json("report")
    assert (counted(report), report["warnings"]) == ([(1, 1, 0)], [])
    assert repo.json("review", "admit", proposed)["ids"] == [proposed]


def test_an_import_that_runs_out_of_room_halfway_is_taken_back(repo, tmp_path):
    furnish(repo)
    with on_a_small_disk(repo) as (hindered, seen):
        before = seen.snapshot()
        lessons = write_import(tmp_path / "lessons.jsonl", 1100)  # Each takes a page of 4 KB.
        assert ".hardwon/lessons/" in hindered.json("import", lessons, status=2)["error"]["problem"]
        assert len(hindered.json("list")["lessons"]) == 3
        assert seen.snapshot() == before


@contextmanager
def read_only_git(repo):
    """Root is bound by permissions once it has given up the right to override them."""
    hindered, git = Hindered(repo.root, repo.env), repo.root / ".git"
    if os.geteuid() == 0:
        hindered.prefix = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
    modes = {path: path.stat().st_mode for path in (git, *git.rglob("*"))}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        assert subprocess.run([*hindered.prefix, "sh", "-c", "test ! -w .git"], cwd=repo.root).returncode == 0
        yield hindered
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@pytest.mark.parametrize("used_before", [True, False])
def test_where_git_is_read_only_lessons_come_once_and_receipts_are_kept(repo, used_before):
    furnish(repo)
    answers_rightly(repo, "before")
    repo.run("report")
    if not used_before:
        shutil.rmtree(repo.root / ".git/hardwon")
    with read_only_git(repo) as hindered:
        answers_rightly(hindered, "during")
        hindered.json("review", "admit", hindered.json("add", "Be brief.")["id"])
        assert "Be brief." in Agent(hindered, "later").start()
        assert counted(hindered.json("report")) == [(1 + used_before, 1 + used_before, 0)]
    assert counted(repo.json("report")) == [(1 + used_before, 1 + used_before, 0)]


def test_a_damaged_ledger_that_cannot_be_moved_is_an_error(repo):
    furnish(repo)
    repo.write(".git/hardwon/ledger.db", "junk" * 100)
    with read_only_git(repo) as hindered:
        answers_rightly(hindered, "during")
        assert "damaged" in hindered.json("report", status=2)["error"]["problem"]
