import re

import pytest

from tests.lessons.skill_support import configure, draft, left_out, publish, told
from tests.support import IN_AN_AGENT, Agent

SKILL_PAGE = (
    "---\nname: lint\ndescription: Run the linter\n---\n## Run\nUse make lint.\n\n## Mend\nUse make fix.\n"
)


def listed(repo):
    return repo.json("skill", "list")["skills"]


def test_a_name_becomes_a_unique_slug(repo):
    draft(repo, "Déploy the API!")
    assert [(it["slug"], it["description"], it["state"]) for it in listed(repo)] == [
        ("deploy-the-api", "Déploy the API!", "draft")
    ]
    assert (
        "already has the name" in repo.run("skill", "new", "deploy the api", "--text", "x", status=2).stderr
    )
    assert "gives no slug" in repo.run("skill", "new", "🔒", "--text", "x", status=2).stderr
    assert "no instructions" in repo.run("skill", "new", "empty", input="", status=2).stderr


def test_the_body_comes_from_a_file_or_standard_input(repo):
    repo.write("page.txt", SKILL_PAGE.replace("\n", "\r\n").encode("utf-16"))
    from_file = repo.json("skill", "new", "one", "--file", "page.txt")
    assert (from_file["description"], from_file["text"][:7]) == ("Run the linter", "## Run\n")
    assert repo.json("skill", "new", "two", input="Piped.\n")["text"] == "Piped."


def test_a_terminal_opens_the_editor(repo, monkeypatch):
    monkeypatch.setattr("hardwon.cli.terminal.console.Console.can_ask", True)
    editor = repo.write("editor", '#!/bin/sh\necho "Typed." >> "$1"\ntouch -t 203001010000 "$1"\n')
    editor.chmod(0o755)
    repo.run("skill", "new", "Ship", env={"EDITOR": str(editor)})
    repo.run("skill", "edit", "ship", env={"EDITOR": str(editor)})
    assert repo.json("skill", "show", "ship")["text"] == "# Ship\n\nTyped.\nTyped."


def test_only_a_published_version_is_delivered(repo):
    id = draft(repo, "ship", "First.")
    assert left_out(repo) == {id: "draft"}
    repo.run("skill", "show", "ship", "--text", status=2)
    repo.run("review", "admit", id)
    repo.run("skill", "edit", "ship", "--text", "Second.")
    assert "First." in told(repo)
    assert repo.run("skill", "show", "ship", "--text").stdout == "First.\n"
    repo.run("review", "admit", id)
    assert "Second." in Agent(repo).start()
    shown = repo.json("skill", "show", "ship")
    assert (shown["number"], [each["number"] for each in shown["versions"]]) == (2, [1, 2])


def test_the_path_in_a_summary_never_leads_to_unreviewed_text(repo):
    configure(repo, "[deliver]\nmax_chars = 1000")
    publish(repo, "ship", "Reviewed words. " * 100, "--description", "For releases")
    text = Agent(repo).start()
    assert "For releases" in text and "Reviewed words" not in text
    before = re.search("Read it when it applies: (.*)", text)[1]
    repo.run("skill", "edit", "ship", "--text", "Sneaked in. " * 100)
    for path in (before, re.search("Read it when it applies: (.*)", told(repo))[1]):
        page = (repo.root / path).read_text()
        assert "Reviewed words" in page and "Sneaked" not in page


def test_off_and_on_are_a_persons_decisions(repo):
    id = publish(repo, "ship")
    repo.run("skill", "off", "ship", env=IN_AN_AGENT, status=2)
    assert "Tag, then push." in told(repo)
    repo.run("skill", "off", "ship")
    assert left_out(repo) == {id: "off"}
    repo.run("skill", "on", "ship")
    assert "Tag, then push." in told(repo)


@pytest.mark.parametrize("scope", [(), ("--scope", "user")])
def test_a_required_skill_cannot_be_switched_off(repo, scope):
    publish(repo, "ship", "Tag, then push.", "--required")
    assert "cannot be switched off" in repo.run("skill", "off", "ship", *scope, status=2).stderr
    assert [it["state"] for it in listed(repo)] == ["on"]


def test_required_items_must_fit_in_every_workflow(repo):
    publish(repo, "one", "a " * 2500, "--required", "--workflow", "release")
    publish(repo, "two", "b " * 2500, "--required", "--workflow", "triage")
    id = publish(repo, "three", "c " * 2500)
    assert "no longer fit" in repo.run("skill", "edit", "three", "--required", status=2).stderr
    repo.run("update", id, "--required")
    assert "workflow `release` no longer fit" in repo.run("review", "admit", id, status=2).stderr


def test_a_lowered_budget_that_squeezes_required_items_is_reported(repo):
    publish(repo, "one", "a " * 2500, "--required")
    configure(repo, "[deliver]\nmax_chars = 2000")
    assert "Not all that is required can be told" in repo.run("skill", "list").stderr


def test_reach_counts_attempts_since_the_skill_was_published(repo):
    Agent(repo, "before").start()
    publish(repo, "ship")
    assert listed(repo)[0]["reach"] == {"reached": 0, "attempts": 0, "share": None}
    Agent(repo, "told").start()
    repo.run("skill", "off", "ship")
    Agent(repo, "not-told").start()
    assert listed(repo)[0]["reach"] == {"reached": 1, "attempts": 2, "share": 0.5}
    printed = repo.run("skill", "list").stdout
    assert "50% (1 of 2)" in printed and "since a skill was first admitted" in printed


def test_the_repositorys_own_skills_are_listed_once_each(repo):
    repo.write(".claude/skills/lint/SKILL.md", SKILL_PAGE)
    repo.write(".agents/skills/lint/SKILL.md", SKILL_PAGE)
    Agent(repo).start()
    assert [(it["slug"], it["state"], it["reach"]["share"]) for it in listed(repo)] == [
        ("lint", "native", None)
    ]
    assert "Use make fix." in repo.run("skill", "show", "lint").stdout
    assert "by themselves" in repo.run("skill", "off", "lint", status=2).stderr
