"""Scratch repositories, driven as a user and an agent would drive them."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from tests.made_once import lay_empty_repository

BIN = Path(sys.executable).parent
PAYLOADS = Path(__file__).with_name("payloads")


def clean_environment(home):
    home.mkdir(exist_ok=True)
    return {
        "PATH": os.pathsep.join([str(BIN), "/usr/local/bin", "/usr/bin", "/bin"]),
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "HARDWON_EMBEDDINGS": "off",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",  # A scratch repository's own tests need none of our plugins.
    }


@dataclass
class Repo:
    root: Path
    env: dict

    @classmethod
    def create(cls, root, env):
        root.mkdir()
        lay_empty_repository(root, env)
        return cls(root.resolve(), env)

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def make_ledger_unreadable(self):
        """A damaged one would be set aside and made again. One of a newer format stays."""
        with closing(sqlite3.connect(self.write(".git/hardwon/ledger.db", b""))) as db:
            db.execute("PRAGMA user_version = 999")

    def snapshot(self):
        """Every file of the work tree, with its bytes."""
        files = (path for path in self.root.rglob("*") if ".git" not in path.parts and path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}

    def run(self, *args, status=0, env=None, input=None):
        """A command, in this process for speed. The result has `stdout` and `stderr`."""
        from hardwon.cli.main import cli

        arguments = ["-C", str(self.root), *map(str, args)]
        result = CliRunner().invoke(cli, arguments, env=env, input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def ids(self, *args):
        return [lesson["id"] for lesson in self.json(*args)["lessons"]]

    def admit(self, text, *options):
        lesson = self.json("add", text, *options)["id"]
        self.run("review", "admit", lesson)
        return lesson

    def hook(self, payload, *args, env=None):
        """One real `hardwon-hook` process. Returns its answer; silence is an empty mapping."""
        done = subprocess.run(
            [BIN / "hardwon-hook", *(args or ["claude-code"])],
            input=payload if isinstance(payload, bytes) else json.dumps(payload).encode(),
            cwd=self.root,
            env=self.env | (env or {}),
            capture_output=True,
            timeout=60,
        )
        assert done.returncode == 0, done.stderr
        assert b"Traceback" not in done.stderr
        return json.loads(done.stdout or "{}")


def without_request(context):
    is_asked = context.startswith("When the person teaches you")
    return context.partition("\n\n")[2] if is_asked else context


class Agent:
    """Sends Claude Code's events for one attempt, and returns what the model would read."""

    def __init__(self, repo, session="session-1", child=None):
        self.repo = repo
        self.fields = {"session_id": session, "cwd": str(repo.root), "model": "test-model"}
        if child:
            self.fields |= {"agent_id": child, "agent_type": "general-purpose"}

    def send(self, name, env=None, **fields):
        return self.repo.hook(self.fields | {"hook_event_name": name} | fields, env=env)

    def told(self, name, **fields):
        return self.send(name, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")

    def start(self, source="startup", **fields):
        """The lessons of a start, without the sentence that asks for proposals."""
        return without_request(self.whole_start(source, **fields))

    def whole_start(self, source="startup", **fields):
        return self.told(
            "SubagentStart" if "agent_id" in self.fields else "SessionStart", source=source, **fields
        )

    def prompt(self, text):
        return self.told("UserPromptSubmit", prompt=text)

    def read(self, path):
        return self.told(
            "PostToolUse", tool_name="Read", tool_input={"file_path": str(self.repo.root / path)}
        )

    def tries(self, tool, **given):
        """The reason if it was denied, and the context that came with it."""
        answer = self.send("PreToolUse", tool_name=tool, tool_input=given).get("hookSpecificOutput", {})
        assert answer.get("permissionDecision") in (None, "deny")
        return answer.get("permissionDecisionReason"), answer.get("additionalContext")

    def write(self, path, content):
        """Writes unless denied. Returns the reason for a deny."""
        given = {"file_path": str(self.repo.root / path), "content": content}
        reason, _ = self.tries("Write", **given)
        if reason is None:
            self.repo.write(path, content)
            self.send("PostToolUse", tool_name="Write", tool_input=given)
        return reason

    @contextmanager
    def shell(self, line="./generate"):
        """A shell call. What the block does happens while it runs."""
        call = {"tool_name": "Bash", "tool_input": {"command": line}}
        self.send("PreToolUse", **call)
        yield
        self.send("PostToolUse", **call)

    def runs(self, line):
        """Really runs a shell line, which may fail."""
        with self.shell(line):
            subprocess.run(
                ["bash", "-c", line], cwd=self.fields["cwd"], env=self.repo.env, capture_output=True
            )

    def generates(self, path, content):
        """Writes through a script, so that only the stop can see it."""
        with self.shell():
            return self.repo.write(path, content)

    def edit(self, path, old, new, **more):
        """Only asks. Returns the reason for a deny."""
        return self.tries(
            "Edit", file_path=str(self.repo.root / path), old_string=old, new_string=new, **more
        )[0]


TIMEOUT_LESSON = "Give every request a timeout."
TIMEOUT_GUARD = (
    *("--guard-ast", "requests.get($URL)", "--language", "python"),
    *("--bad", "requests.get(url)", "--good", "requests.get(url, timeout=5)"),
)
IN_AN_AGENT = {"CLAUDECODE": "1"}
