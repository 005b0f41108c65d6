"""From a correction to the next attempt, with the real Claude Code."""

import sys
from pathlib import Path

from tests.clients.harness import Mcp, Read, Say, Shell, Write, only
from tests.clients.harness.script import Run

LESSON = "Do not mock the database: tests use the real one."
# A person at a terminal, who answers the first permission prompt with No and some words.
REJECTING = r"""
import os, pty, re, select, sys
child, terminal = pty.fork()
if not child:
    os.execv(sys.argv[1], sys.argv[1:])

def wait_for(words):
    shown = b""
    while words not in re.sub(rb"\x1b\[[0-9;?<>]*[a-zA-Z]|\s", b"", shown):
        shown += os.read(terminal, 65536)
    return shown

def settle():
    while select.select([terminal], [], [], 1)[0]:
        os.read(terminal, 65536)

wait_for(b"toamend")
for keys in (b"\x1b[A", b"\t", b"do not mock the database"):
    settle()
    os.write(terminal, keys)
settle()
os.write(terminal, b"\r")
print(wait_for(b"Finished").decode(errors="replace"))
"""


@only("claude-code")
def test_a_correction_is_proposed_admitted_and_told_to_the_next_attempt(client, repo):
    repo.run("init", "--agent", "claude-code")
    steps = [Mcp("hardwon", "add", {"text": LESSON}), Say("Done.")]

    taught = client.run(repo, "No, don't mock the database here.", steps)

    assert "propose it with hardwon's `add` tool" in taught.first
    (lesson,) = repo.json("list", "--status", "proposed")["lessons"]
    (transcript,) = client.home.glob(".claude/projects/*/*.jsonl")
    assert lesson["attempt"] == transcript.stem
    shown = [line for line in transcript.read_text().splitlines() if "hook_system_message" in line]
    assert sum(LESSON in line for line in shown) == 1

    repo.run("review", "admit", lesson["id"])
    later = client.run(repo, "Carry on.", [Shell(f"hardwon add '{LESSON}'"), Say("Done.")])

    assert LESSON in later.first
    assert f"{lesson['id']} says that already" in later.after(0)
    assert not repo.json("list", "--status", "proposed")["lessons"]


@only("claude-code")
def test_a_call_rejected_with_words_brings_a_reminder(client, repo):
    repo.write("a.py", "limit = 7\n")
    repo.run("init", "--agent", "claude-code")
    repo.write(".claude/settings.local.json", '{"enableAllProjectMcpServers": true}')
    client.root, client.home = repo.root, Path(repo.env["HOME"])
    accepted = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"], "rejected": []},
        "projects": {str(repo.root): {"hasTrustDialogAccepted": True}},
    }
    client.default_settings(".claude.json", accepted)
    run = Run(client, [Write("b.py", "mock"), Read("a.py"), Say("Finished")])
    command = [sys.executable, "-c", REJECTING, client.executable, "--permission-mode", "default", "Go"]

    client._sandboxed(repo, run, command, {"TERM": "xterm"}, ".", 0, 120)

    assert "do not mock the database" in run.after(0)
    assert "the person rejected a tool call and said why" in run.after(1)
