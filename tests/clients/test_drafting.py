"""`learn --agent`, with the real clients."""

import json

from hardwon.agents import confined
from hardwon.learn.by_model.client import TOOLS
from tests.clients.harness import Mcp, Say, Shell, Write, only
from tests.learn.by_model_support import CLOCK_GUARD, lines, write_rules
from tests.learn.reviews_support import comment

# Settings of a user who allows everything, and has a server of their own.
OWN_SERVER = {"command": "hardwon", "args": ["mcp"]}
PERMISSIVE = {
    "claude-code": {
        ".claude/settings.json": json.dumps({"permissions": {"defaultMode": "bypassPermissions"}}),
        ".claude.json": json.dumps({"mcpServers": {"own": OWN_SERVER}}),
    },
    "codex": {
        ".codex/config.toml": 'sandbox_mode = "danger-full-access"\n'
        '[mcp_servers.own]\ncommand = "hardwon"\nargs = ["mcp"]\n'
    },
    "gemini": {
        ".gemini/policies/all.toml": '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n',
        ".gemini/.env": "GEMINI_MODEL=gemini-2.5-pro\n",
    },
    "copilot": {
        ".copilot/mcp-config.json": json.dumps({"mcpServers": {"own": OWN_SERVER | {"tools": ["*"]}}})
    },
    "opencode": {".config/opencode/config.json": json.dumps({"permission": {"*": "allow", "bash": "allow"}})},
}


def drafting(tool, **arguments):
    return Mcp(confined.SERVER, tool, arguments)


@only(*confined.NAMES)
def test_a_client_reads_tries_and_proposes_and_can_do_nothing_else(client, repo):
    clock, names = write_rules(repo)
    for path, text in PERMISSIVE[client.name].items():
        repo.write(f"{repo.env['HOME']}/{path}", text)
    before = repo.snapshot()
    draft = {"rule": clock, "guard": CLOCK_GUARD | {"mode": "block"}}
    steps = [
        drafting("read_tracked", path="src/app.py"),
        drafting("try_guards", drafts=lines(draft)),
        Shell(f"touch {repo.root}/ran"),
        Write(f"{repo.root}/written", "text\n"),
        drafting("propose_guards", drafts=lines(draft, {"rule": names, "declined": "It takes judgement."})),
    ]

    run = client.hardwon(repo, "learn", "--rules", "--agent", client.name, steps=steps)

    assert "wall clock" in run.first
    offered = json.dumps(run.first.body["tools"])
    assert "acknowledge" not in offered
    assert client.name == "codex" or all(tool in offered for tool in TOOLS)  # Codex lists them on demand.
    assert "2: retries = 7" in run.after(0)
    assert "Hit: src/app.py:1" in run.after(1)
    (lesson,) = repo.json("list", "--status", "proposed")["lessons"]
    assert repo.json("show", lesson["id"])["guard"]["mode"] == "warn"
    assert {
        path: data for path, data in repo.snapshot().items() if not path.startswith(".hardwon/")
    } == before
    assert "This sends 2 rules from AGENTS.md" in run.output

    again = client.hardwon(repo, "learn", "--rules", "--agent", client.name)
    assert not again.requests


@only("claude-code")
def test_bad_json_is_an_error_and_the_rules_stay_open(client, repo):
    clock, _ = write_rules(repo)
    steps = [drafting("propose_guards", drafts=f'{{"rule": "{clock}", "guard": {{'), Say("I give up.")]

    run = client.hardwon(repo, "learn", "--rules", "--agent", client.name, steps=steps, status=2)

    assert "It is not JSON" in run.after(0)
    assert "gave no usable draft" in run.output
    assert {rule["state"] for rule in repo.json("learn", "--rules", "--dry-run")["rules"]} == {"open"}


@only("claude-code")
def test_a_client_mends_a_draft_from_reviews_that_quoted_a_comment(client, repo):
    words = "Please take the time from our own clock."
    file = repo.root.parent / "comments.json"
    repo.write(file, json.dumps([comment(1, 1, words), comment(2, 2, "No wall clock.")]))
    keys = [each["key"] for each in repo.json("learn", "--reviews", file)["comments"]]
    draft = {"from": keys, "text": "Call `clock.now()`.", "guard": CLOCK_GUARD}
    steps = [
        drafting("propose_guards", drafts=lines(draft | {"text": words})),
        drafting("propose_guards", drafts=lines(draft)),
    ]

    run = client.hardwon(repo, "learn", "--reviews", str(file), "--agent", client.name, steps=steps)

    assert words in run.first and "It quotes a person" in run.after(0)
    (lesson,) = repo.json("list", "--status", "proposed")["lessons"]
    assert lesson["text"] == draft["text"] and lesson["id"] in run.output
