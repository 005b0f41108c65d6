"""`learn --rules` with `--brief`, with `--agent model`, and over MCP."""

import json
import os
import re
import signal
import subprocess

import pytest

from hardwon.cli.terminal.console import Console
from hardwon.learn.by_model.answers import read_answers
from hardwon.mcp.calls import call
from hardwon.mcp.drafting import DRAFTING_TOOLS
from tests.learn.by_model_support import CLOCK_GUARD, lines, write_rules
from tests.support import BIN

ASK = ("learn", "--rules", "--agent", "model")
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"


def declined(*keys):
    return lines(*({"rule": key, "declined": "It takes judgement."} for key in keys))


def states(repo):
    return [rule["state"] for rule in repo.json("learn", "--rules", "--dry-run")["rules"]]


def test_the_brief_holds_the_open_rules_and_writes_nothing(repo):
    clock, names = write_rules(repo)
    before = repo.snapshot()
    brief = repo.json("learn", "--rules", "--brief")["brief"]
    assert clock in brief and names in brief and repo.snapshot() == before

    call(str(repo.root), "propose_guards", {"drafts": declined(names)}, {})
    brief = repo.run("learn", "--rules", "--brief").stdout
    assert clock in brief and names not in brief


def test_a_failed_draft_is_repaired_and_nothing_is_asked_twice(repo, endpoint):
    clock, names = write_rules(repo)
    wrong = {"rule": clock, "guard": CLOCK_GUARD | {"regex": "nothing"}}
    right = {"rule": clock, "guard": CLOCK_GUARD | {"mode": "block"}, "pinned": True}
    endpoint.replies = [f"Here:\n```json\n{lines(wrong)}\n{declined(names)}\n```", lines(right)]

    answer = repo.json(*ASK)

    (id,) = answer["ids"]
    lesson = repo.json("show", id)
    assert (lesson["status"], lesson["guard"]["mode"], lesson.get("pinned", False)) == (
        "proposed",
        "warn",
        False,
    )
    assert [(rule["id"], rule["declined"]) for rule in answer["rules"]] == [
        (id, None),
        (None, "It takes judgement."),
    ]
    repair = endpoint.asked[1][-1]["content"]
    assert f"{clock}: FAILED" in repair and names not in repair
    assert repo.json(*ASK)["ids"] == [] and len(endpoint.asked) == 2


def test_a_model_is_shown_the_built_in_drafters_guard_once(repo, endpoint):
    repo.write("AGENTS.md", "- Never run `git push --force`.\n")
    assert repo.json("learn", "--rules")["ids"]
    endpoint.replies = ["I have nothing to add."]
    repo.run(*ASK)
    repo.run(*ASK)
    assert ['"drafted": [{"command"' in asked[0]["content"] for asked in endpoint.asked] == [True]


def test_a_test_guard_is_neither_run_nor_proposed(repo, endpoint):
    clock, names = write_rules(repo)
    draft = lines({"rule": clock, "guard": {"test": f"touch {repo.root}/ran"}})
    endpoint.replies = [f"{draft}\n{declined(names)}", draft]
    assert repo.json(*ASK)["ids"] == []
    assert not (repo.root / "ran").exists() and states(repo) == ["declined", "declined"]


@pytest.mark.parametrize(
    ("replies", "said"),
    [(['{"rule": ', "Sorry."], "no usable draft in JSON"), ([429], "status 429"), ([], "within 3 s")],
)
def test_a_failure_keeps_the_batch_before_it(repo, endpoint, replies, said):
    keys = write_rules(repo, more=15)
    endpoint.replies = [declined(*keys[:15]), *replies]
    assert said in repo.run(*ASK, "--timeout", 3, status=2).stderr
    assert states(repo) == ["declined"] * 15 + ["open"] * 2

    endpoint.replies = [declined(*keys[15:])]
    repo.run(*ASK)
    assert [key for key in keys if key in endpoint.asked[-1][0]["content"]] == keys[15:]


@pytest.mark.skipif(os.name == "nt", reason="It sends a signal.")
def test_ctrl_c_during_the_repair_keeps_the_sound_drafts(repo, endpoint):
    clock, _ = write_rules(repo)
    endpoint.replies = [lines({"rule": clock, "guard": CLOCK_GUARD})]
    with subprocess.Popen(
        [BIN / "hardwon", *ASK],
        env=repo.env,
        stdin=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        endpoint.hangs.wait(60)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130 and states(repo) == ["proposed", "open"]


def test_nothing_is_sent_on_a_dry_run_or_after_a_no(repo, endpoint, monkeypatch):
    write_rules(repo)
    said = repo.run(*ASK, "--dry-run").stderr
    assert f"2 rules from AGENTS.md to mock at 127.0.0.1:{endpoint.server_port}" in said
    monkeypatch.setattr(Console, "can_ask", True)
    repo.run(*ASK, input="n\n", status=2)
    assert not endpoint.asked


@pytest.mark.parametrize(
    ("agent", "said"), [("codex", "is not on PATH"), ("cline", "will not start it"), ("model", "model.url")]
)
def test_a_drafter_that_cannot_be_used_changes_nothing(repo, tmp_path, agent, said):
    write_rules(repo)
    before = repo.snapshot()
    refused = repo.run("learn", "--rules", "--agent", agent, status=2, env={"PATH": "/usr/bin:/bin"})
    assert said in refused.stderr and repo.snapshot() == before


@pytest.mark.skipif(os.name == "nt", reason="The client is a shell script.")
@pytest.mark.parametrize(
    ("script", "said"), [("exec sleep 600", "within 2 s"), ("echo Not signed in; exit 1", "Not signed in")]
)
def test_a_client_that_hangs_or_fails_is_an_error(repo, tmp_path, script, said):
    write_rules(repo)
    repo.write(tmp_path / "bin/claude", f"#!/bin/sh\n{script}\n").chmod(0o755)
    env = {"PATH": f"{tmp_path}/bin:{repo.env['PATH']}"}
    error = repo.json("learn", "--rules", "--agent", "claude-code", "--timeout", 2, status=2, env=env)[
        "error"
    ]
    assert said in error["problem"] and states(repo) == ["open", "open"]


def test_objects_are_found_however_a_model_lays_them_out():
    drafts = [{"rule": "a", "guard": {"regex": "{x}"}}, {"rule": "b", "declined": "No."}]
    for text in (
        lines(*drafts),
        json.dumps(drafts),
        json.dumps(drafts, indent=2),
        f"So {{a}}:\n{lines(*drafts)}",
    ):
        assert [answer.fields for answer in read_answers(text)] == drafts
    broken, sound = read_answers('{"rule": "a", "guard": {"regex": "\\d"}}\n{"rule": "b"}')
    assert (broken.rule, bool(broken.problem), sound.problem) == ("a", True, None)


def test_an_agent_at_work_reads_the_brief_in_pages_then_tries_and_proposes(repo):
    clock, *others = write_rules(repo, more=30)
    pages = [call(str(repo.root), "brief", {}, {}).text]
    while more := re.search(r"with offset (\d+)\.$", pages[-1]):
        pages.append(call(str(repo.root), "brief", {"offset": int(more[1])}, {}).text)
    assert clock in "".join(pages) and "2 more rules" in pages[-1] and max(map(len, pages)) < 9000

    drafts = lines(
        {"rule": clock, "guard": CLOCK_GUARD}, {"rule": "unknown", "guard": CLOCK_GUARD, "text": "No."}
    )
    assert "src/app.py:1" in call(str(repo.root), "try_guards", {"drafts": drafts}, {}).text
    assert set(states(repo)) == {"open"}
    assert "Stored 1 of 2" in call(str(repo.root), "propose_guards", {"drafts": drafts}, {}).text
    assert states(repo) == ["proposed"] + ["open"] * len(others)


def test_a_confined_client_sees_tracked_files_alone_and_no_secret(repo, tmp_path):
    def tool(name, **arguments):
        return call(str(repo.root), name, arguments, {}, DRAFTING_TOOLS).text

    repo.write(tmp_path / "outside", "word = private\n")
    (repo.root / "link").symlink_to(tmp_path / "outside")
    repo.write(".gitignore", ".env\n")
    repo.write(".env", "word = private\n")
    repo.write("café.py", f"\nword = '{TOKEN}'\n")
    repo.commit()

    seen = [
        tool("read_tracked", path=path) for path in ("link", ".env", "../outside", str(tmp_path / "outside"))
    ]
    assert "private" not in "".join(seen)
    assert tool("grep_tracked", regex="word") == "café.py:2:word = '[REDACTED]'"
    assert tool("read_tracked", path="café.py", line=2) == "2: word = '[REDACTED]'"
    assert tool("list_tracked", path="*.py") == "café.py"
    assert "is no tool" in tool("add", text="Anything.")


def test_init_gives_the_skill_on_request_and_uninstall_keeps_an_edited_one(repo):
    write_rules(repo)
    repo.run("init", "--agent", "claude-code")
    assert not list(repo.root.rglob("SKILL.md"))
    repo.run("init", "--agent", "claude-code", "--agent", "codex", "--skill")
    shared, own = sorted(repo.root.rglob("SKILL.md"))
    assert "learn --rules --brief" in own.read_text() and len(states(repo)) == 2

    shared.write_text("Our own words.\n")
    repo.run("init", "--agent", "codex", "--skill")
    repo.run("uninstall")
    assert (shared.read_text(), own.exists()) == ("Our own words.\n", False)
