"""Admitting a guard in a mode, and deciding on drafted guards with one key each."""

import json

import pytest

from tests.support import IN_AN_AGENT, Agent

RULES = {
    "AGENTS.md": ["Never run `npm`.", "Never run `yarn`.", "Never run `bun`."],
    "api/AGENTS.md": ["Never run `pip`."],
}


def guard_on(program):
    return {"command": rf"^{program}\b", "bad": f"{program} install", "good": "make setup"}


def propose(repo, program, **more):
    line = {"text": f"Never run `{program}`.", "guard": guard_on(program)} | more
    before = set(repo.ids("list", "--status", "proposed"))
    repo.write("../draft.jsonl", json.dumps(line) + "\n")
    repo.run("import", "../draft.jsonl")
    (id,) = set(repo.ids("list", "--status", "proposed")) - before
    return id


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
