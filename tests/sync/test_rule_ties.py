"""A lesson that was drafted from a rule follows that rule, and a guard follows its files."""

import json

import pytest

from hardwon.inbox.items import inbox
from hardwon.sync.instructions.rules import rule_key
from hardwon.sync.run import open_workspace
from tests.support import Agent

RULE = "Never call `print` in library code."
REWORDED = "Do not call `print` anywhere in library code."
NEIGHBOUR = "Never call `exit` in library code."
GUARD = {"regex": r"print\(", "bad": "print(1)", "good": "log(1)", "mode": "block"}


def write_rules(repo, *rules, path="AGENTS.md"):
    repo.write(path, "# Notes\n\n## Style\n\n" + "".join(f"- {rule}\n" for rule in rules))


def propose(repo, **fields):
    draft = {"text": RULE, "guard": GUARD, "rule": rule_key(RULE)} | fields
    declined = {"rule": rule_key(NEIGHBOUR), "declined": "It needs judgement."}
    repo.write("drafts.jsonl", f"{json.dumps(draft)}\n{json.dumps(declined)}\n")
    (id,) = repo.json("import", "drafts.jsonl")["ids"]
    return id


def admit(repo, **fields):
    id = propose(repo, **fields)
    repo.run("review", "admit", id)
    return id


def waiting(repo):
    return {item["id"]: " ".join(item["questions"]) for item in repo.json("review")["items"]}


def flags(repo):
    return {each["flag"]: each for each in repo.json("audit", "--all")["findings"]}


def times_told(repo, agent):
    shown = repo.json("preview", "--agent", agent, "--path", "src/a.py")
    return (shown["told_at_start"] + shown["text"]).count("`print`")


@pytest.fixture(autouse=True)
def rules(repo):
    write_rules(repo, NEIGHBOUR, RULE)
    repo.write("src/a.py", "x = 1\n")
    repo.commit()


def test_a_moved_rule_is_followed_and_nobody_is_asked(repo):
    id = admit(repo)
    assert "AGENTS.md:6" in repo.run("show", id).stdout
    write_rules(repo, RULE, NEIGHBOUR)
    assert repo.json("show", id)["source_rule"]["line"] == 5
    write_rules(repo, NEIGHBOUR)
    write_rules(repo, "Keep it short.", "Keep it plain.", RULE, path="CLAUDE.md")
    tie = repo.json("show", id)["source_rule"]
    assert (tie["source_path"], tie["line"], waiting(repo)) == ("CLAUDE.md", 7, {})


@pytest.mark.parametrize("paths", [[], ["src/**"]])
def test_its_words_are_told_once_and_again_only_in_an_objection(repo, paths):
    admit(repo, paths=paths)
    assert times_told(repo, "codex") == 0  # It loads AGENTS.md by itself.
    assert times_told(repo, "gemini") == 1
    assert RULE in Agent(repo).write("src/b.py", "print(2)\n")
    write_rules(repo, NEIGHBOUR)
    assert times_told(repo, "codex") == times_told(repo, "gemini") == 1


def test_its_words_are_told_where_the_section_is_not(repo):
    admit(repo)
    repo.write(".hardwon/config.toml", "[deliver]\nadmitted_only = true\n")
    assert times_told(repo, "gemini") == 1


def test_guards_of_one_rule_are_no_duplicates(repo):
    admit(repo)
    admit(repo, guard=GUARD | {"regex": r"pprint\(", "bad": "pprint(1)"})
    assert "duplicate" not in flags(repo)
    repo.admit(RULE)
    assert "duplicate" in flags(repo)


def test_keeping_ties_it_to_the_new_words(repo):
    id = admit(repo)
    write_rules(repo, NEIGHBOUR, REWORDED)
    assert RULE in waiting(repo)[id] and REWORDED in waiting(repo)[id]
    assert "rule-changed" in flags(repo)
    assert Agent(repo).write("src/b.py", "print(2)\n")
    repo.run("review", "reconfirm", id)
    assert waiting(repo) == {}
    assert repo.json("show", id)["source_rule"]["text"] == REWORDED
    assert times_told(repo, "codex") == 0


@pytest.mark.parametrize("decision", ["reconfirm", "admit"])
def test_keeping_frees_it_of_a_deleted_rule_and_takes_no_neighbour_instead(repo, decision):
    id = admit(repo)
    write_rules(repo, NEIGHBOUR)
    assert "gone" in waiting(repo)[id]
    repo.run("review", decision, id)
    assert (waiting(repo), repo.json("show", id)["source_rule"]) == ({}, None)


def test_a_tie_that_was_not_reviewed_withholds_nothing(repo):
    id = repo.json("add", "Use the logger, not `print`.")["id"]
    version = repo.json("show", id)["version"]
    file = repo.root / f".hardwon/lessons/{id}.md"
    untied = file.read_text()
    tied = untied.replace("---\n", f"---\nrule: '{rule_key(RULE)}'\n", 1)
    file.write_text(tied)
    assert "not covered" in repo.run("review", "admit", id, "--version", version, status=2).stderr
    file.write_text(untied)
    repo.run("review", "admit", id)
    file.write_text(tied)
    repo.run("review", "reconfirm", id)
    assert times_told(repo, "codex") == 1


def test_a_guard_whose_folder_moved_is_flagged_until_it_is_kept(repo):
    id = admit(repo, paths=["src/**/*.py"])
    repo.git("mv", "src", "lib")
    repo.commit()
    assert "`src` is now `lib`" in waiting(repo)[id]
    assert flags(repo)["paths-gone"]["moved_to"] == "lib"
    repo.run("review", "reconfirm", id)
    assert waiting(repo) == {}


def test_guards_that_wait_for_files_or_forbid_them_are_not_flagged(repo):
    admit(repo, paths=["never/**"])
    admit(repo, guard={"path": "src/**", "new_files": True, "bad": "src/b.py", "good": "lib/b.py"})
    repo.git("mv", "src", "lib")
    repo.commit()
    admit(repo, paths=["src/**"])
    assert waiting(repo) == {}
    assert "paths-gone" not in flags(repo)


def test_it_is_not_exported_beside_its_rule(repo):
    admit(repo, text="Use the logger.")
    repo.admit("Store amounts in cents.")
    repo.run("export", "--block", "AGENTS.md")
    written = (repo.root / "AGENTS.md").read_text()
    assert "in cents" in written and "logger" not in written


def test_the_short_card_has_the_present_line(repo):
    id = propose(repo)
    write_rules(repo, RULE)
    (item,) = inbox(open_workspace(str(repo.root)))
    assert (item.id, item.draft.place) == (id, "AGENTS.md:5")
