"""What cannot be read is said, and the rest of the page still works."""

import pytest

from tests.web.reading import form_of
from tests.web.shown_forms import words


def test_skills_can_be_read_and_switched_without_the_ledger(repo, site):
    id = repo.json("skill", "new", "build", "--text", "How to build.")["id"]
    repo.run("review", "admit", id)
    repo.make_ledger_unreadable()

    for address in ("/skills", f"/skill?id={id}"):
        shown = words(site.get(address))
        assert "build" in shown and "unknown" in shown and "Upgrade hardwon" in shown
    assert "build is off" in words(
        site.post("/skill/switch", data=form_of(site.get("/skills"), "/skill/switch", 0))
    )


@pytest.mark.parametrize("address", ["/lessons", "/skills"])
def test_a_list_is_not_called_empty_while_a_file_is_damaged(repo, site, address):
    repo.write(".hardwon/lessons/0123456789ab.md", "\0")
    shown = words(site.get(address))
    assert "0123456789ab.md" in shown and "among the files that could be read" in shown


def test_the_api_names_the_files_that_its_list_lacks(repo, site):
    assert site.get("/api/lessons").json()["warnings"] == []
    repo.write(".hardwon/lessons/0123456789ab.md", "\0")
    [problem] = site.get("/api/lessons").json()["warnings"]
    assert "0123456789ab.md" in problem
