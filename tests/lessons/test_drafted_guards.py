"""Admitting a guard in a mode, and deciding on drafted guards with one key each."""

import json
import re

import pytest

from hardwon.sync.instructions.rules import rule_key
from tests.support import IN_AN_AGENT, Agent


def propose(repo, program):
    rule = f"Never run `{program}`."
    guard = {"command": rf"^{program}\b", "bad": f"{program} install", "good": "make setup"}
    line = {"text": rule, "guard": guard, "rule": rule_key(rule)}
    before = set(repo.ids("list", "--status", "proposed"))
    repo.write("../draft.jsonl", json.dumps(line) + "\n")
    repo.run("import", "../draft.jsonl")
    (id,) = set(repo.ids("list", "--status", "proposed")) - before
    return id


def three_drafts(repo):
    """Their ids, in the order of their rules. They are proposed in the opposite one."""
    repo.write(
        "AGENTS.md", "# Tools\n\n- Never run `npm`.\n- Always be kind to reviewers.\n- Never run `yarn`.\n"
    )
    repo.write("api/AGENTS.md", "# Tools\n\n- Never run `pip`.\n")
    repo.commit()
    return [propose(repo, program) for program in ("pip", "yarn", "npm")][::-1]


@pytest.fixture
def at_a_terminal(monkeypatch):
    for name in ("can_ask", "has_screen"):
        monkeypatch.setattr(f"hardwon.cli.terminal.console.Console.{name}", True)


def standing(repo, id):
    shown = repo.json("show", id)
    return shown["status"], shown["guard"]["mode"], shown["revision"]


def test_admitting_as_block_is_one_review_and_leaves_no_revision(repo):
    id = propose(repo, "npm")
    repo.run("review", "admit", id, "--mode", "block", "--version", repo.json("show", id)["version"])

    assert standing(repo, id) == ("admitted", "block", None)
    assert len(repo.json("show", id)["reviews"]) == 1
    assert repo.json("review")["items"] == []
    assert "Never run `npm`" in Agent(repo).tries("Bash", command="npm install")[0]


def test_an_admitted_guard_changes_its_mode_once(repo):
    id = propose(repo, "npm")
    repo.run("review", "admit", id)
    changed = [repo.json("review", "admit", id, "--mode", "block")["decided"][0]["changed"] for _ in range(2)]
    assert changed == [True, False]
    assert standing(repo, id) == ("admitted", "block", None)


@pytest.mark.parametrize("obstacle", ["changed since it was read", "another has no guard", "an agent asks"])
def test_a_refused_admission_changes_no_mode(repo, obstacle):
    id = propose(repo, "npm")
    more, env = [], None
    if obstacle == "changed since it was read":
        more = ["--version", repo.json("show", id)["version"]]
        repo.run("update", id, "Never run `npm` on a Friday.")
    elif obstacle == "another has no guard":
        more = [repo.json("add", "Use UTC.")["id"]]
    else:
        env = IN_AN_AGENT
    repo.run("review", "admit", id, *more, "--mode", "block", env=env, status=2)
    assert standing(repo, id) == ("proposed", "warn", None)


def test_three_keys_decide_three_drafts_in_their_rules_order(repo, at_a_terminal):
    ids = three_drafts(repo)

    printed = repo.run("review", input="wbr").stdout

    assert re.findall(r"Rule  (\S+)", printed) == ["AGENTS.md:3", "AGENTS.md:5", "api/AGENTS.md:3"]
    assert [standing(repo, id) for id in ids] == [
        ("admitted", "warn", None),
        ("admitted", "block", None),
        ("rejected", "warn", None),
    ]


def test_a_draft_that_changes_while_its_card_is_open_is_not_admitted(repo, at_a_terminal, monkeypatch):
    first, *_ = three_drafts(repo)
    keys = iter("bq")

    def change_it_and_press():
        file = repo.root / f".hardwon/lessons/{first}.md"
        file.write_text(file.read_text().replace("make setup", "make all"))
        return next(keys)

    monkeypatch.setattr("click.getchar", change_it_and_press)
    repo.run("review")
    assert standing(repo, first) == ("proposed", "warn", None)


def test_status_follows_decisions_and_edits_of_the_rules(repo):
    first, second, _ = three_drafts(repo)
    repo.run("review", "admit", first)
    repo.run("review", "reject", second, "--reason", "No.")
    counts = {"found": 4, "enforced": 1, "proposed": 1, "rejected": 1, "declined": 0, "not_drafted": 1}
    assert repo.json("status")["rules"] == counts

    repo.write("api/AGENTS.md", "# Tools\n\n- Never run `pip`.\n- Never run `conda`.\n")
    assert repo.json("status")["rules"] == counts | {"found": 5, "not_drafted": 2}


def test_without_a_terminal_init_only_names_the_command(repo):
    repo.write("AGENTS.md", "# Tools\n\n- Never run `git push --force`.\n")
    assert "hardwon learn --rules" in repo.run("init", "--agent", "claude-code").stdout
    assert repo.json("status")["rules"]["proposed"] == 0
