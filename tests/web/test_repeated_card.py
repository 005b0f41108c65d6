"""The inbox page of a lesson that a person had to say again."""

from tests.learn.test_offers import NO_MOCKS, add


def test_repeats_that_come_while_the_pages_are_open_bring_the_offer_of_a_guard(repo, site):
    lesson = repo.admit(NO_MOCKS)
    add(repo, "a", NO_MOCKS)
    assert "Add a guard" not in site.get("/inbox").text
    add(repo, "b", NO_MOCKS)
    page = site.get("/inbox").text
    assert "said again in 2 attempts" in page
    assert f'/lesson/edit?id={lesson}">Add a guard' in page
