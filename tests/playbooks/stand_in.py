"""A repository with a playbook, and a program in the agent's place that calls the real hook.

tests/clients/test_playbook.py starts the real clients.
"""

import json
import os
import shutil
import sys
import time
from pathlib import Path

from tests.support import BIN, Agent

PROGRAM = """
import json, os, subprocess, sys, time

prompt = sys.stdin.read()
event = {"session_id": os.path.basename(os.getcwd()), "cwd": os.getcwd()}

def hook(name):
    sent = json.dumps(event | {"hook_event_name": name, "source": "startup"})
    return subprocess.run(["hardwon-hook", "claude-code"], input=sent, capture_output=True, text=True).stdout

told = "" if "NO HOOKS" in prompt else hook("SessionStart")
with open("seen.tmp", "w") as file:
    json.dump({"argv": sys.argv[1:], "prompt": prompt, "told": told, "pid": os.getpid()}, file)
os.rename("seen.tmp", "seen.json")
print("working", flush=True)
while "WAIT" in prompt and not os.path.exists("go"):
    time.sleep(0.02)
if "FAIL" in prompt:
    sys.exit("no credit left")
if "NO HOOKS" not in prompt:
    hook("Stop")
"""


def install(repo, monkeypatch):
    """PATH then holds no real agent, and no `gh`."""
    folder = repo.root.parent / "bin"
    folder.mkdir()
    for name in ("git", "sh", "touch"):
        (folder / name).symlink_to(shutil.which(name))
    (folder / "hardwon-hook").symlink_to(BIN / "hardwon-hook")
    (folder / "claude").write_text(f"#!{sys.executable}\n{PROGRAM}")
    (folder / "claude").chmod(0o755)
    repo.env["PATH"] = str(folder)
    monkeypatch.setenv("PATH", str(folder))
    repo.run("init", "--agent", "claude-code")
    return folder


def finish_attempt(repo, *typed, session="session-1", env=None):
    transcript = repo.root.parent / f"{session}.jsonl"
    turns = (json.dumps({"type": "user", "message": {"content": text}}) + "\n" for text in typed)
    transcript.write_text("".join(turns))
    agent = Agent(repo, session)
    agent.start(transcript_path=str(transcript), env=env)
    agent.send("Stop", env=env)


def add_skill(repo, name, *options, admit=True):
    id = repo.json("skill", "new", name, "--text", f"The text of {name}.", *options)["id"]
    if admit:
        repo.run("review", "admit", id)


def write_playbook(repo, more=""):
    repo.write(".hardwon/playbooks/fixes.yaml", f"workflow:\n  agent: claude-code\n{more}")


def issues_file(repo, *issues):
    file = repo.root.parent / "issues.json"
    numbered = ({"number": n, "title": it} if isinstance(it, str) else it for n, it in enumerate(issues, 1))
    file.write_text(json.dumps(list(numbered)))
    return "--issues", file


def seen_by(run):
    return json.loads(Path(run["worktree"], "seen.json").read_text())


def until(condition):
    while not (found := condition()):  # pytest's time-out ends a hang.
        time.sleep(0.02)
    return found


def has_ended(pid):
    try:
        os.kill(pid, 0)
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except ProcessLookupError:
        return True
    except FileNotFoundError:
        return False
