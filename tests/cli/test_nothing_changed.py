"""A command that is run a second time changes no file, and says so."""

import pytest

from tests.support import IN_AN_AGENT


@pytest.mark.parametrize(
    "command",
    [
        "review admit {proposed}",
        "review flag {admitted} --reason Broad",
        "review reject {request}",
        "update {admitted} Revised",
        "update {proposed} Revised",
        "update {proposed} --scope repo --tag http",
        "forget {admitted}",
        "profile protect vendor/**",
        "skill off releasing",
        "skill edit releasing --text Revised",
    ],
)
def test_the_second_time_says_that_nothing_was_changed(repo, command):
    ids = {"admitted": repo.admit("Retry twice."), "proposed": repo.json("add", "Keep cents.")["id"]}
    repo.run("review", "admit", repo.json("skill", "new", "releasing", "--text", "Tag it.")["id"])
    repo.run("profile", "protect", "migrations/**", env=IN_AN_AGENT, status=2)
    arguments = command.format(request=repo.json("review")["items"][0]["id"], **ids).split()

    assert "nothing was changed" not in repo.run(*arguments).stdout
    before = repo.snapshot()
    assert "nothing was changed" in repo.run(*arguments).stdout
    assert repo.snapshot() == before


def test_a_rejection_is_undone_by_a_person_only(repo):
    id = repo.json("add", "Keep cents.")["id"]
    repo.run("review", "reject", id, "--reason", "By mistake.")
    repo.run("review", "repropose", id, env=IN_AN_AGENT, status=2)
    assert repo.json("show", id)["status"] == "rejected"
    assert repo.json("review", "repropose", id)["ids"] == [id]
    assert [item["id"] for item in repo.json("review")["items"]] == [id]


def test_an_import_that_only_declines_a_rule_is_a_change_the_first_time(repo):
    repo.write("declined.jsonl", '{"rule": "0123456789ab", "declined": "It is about tone."}\n')
    first, second = (repo.run("import", "declined.jsonl").stdout for _ in range(2))
    assert "Noted 1 declined rule" in first and "Nothing has changed" not in first
    assert "Nothing has changed" in second and "Noted" not in second
