"""The inbox with fifty items."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.lessons.test_drafted_guards import standing, three_drafts
from tests.web.front_pages import status_of


@pytest.fixture
def ids(repo):
    repo.write("rules.md", "# Rules\n\n" + "".join(f"- Keep rule{number} in mind.\n" for number in range(50)))
    return repo.json("import", "rules.md", "--yes")["ids"]


def test_the_row_stays_in_view_the_buttons_stay_put_and_a_reject_is_undone(repo, page, ids):
    page.goto(f"/inbox?id={ids[40]}")
    admit = page.get_by_role("button", name="Admit")
    place = admit.bounding_box()
    expect(page.locator(".queue [aria-current]")).to_be_in_viewport(ratio=1)

    page.keyboard.press("r")
    page.keyboard.type("By mistake")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Rejected: “Keep rule40 in mind.”")
    expect(page.get_by_role("status")).to_be_in_viewport()
    expect(page.locator(".queue [aria-current]")).to_be_in_viewport(ratio=1)
    assert admit.bounding_box() == place

    with page.expect_navigation():
        page.keyboard.press("z")
    expect(page.locator(".queue [aria-current]")).to_have_text("Keep rule40 in mind.")

    # A double click whose second half lands on the next card.
    with page.expect_navigation():
        admit.click()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.locator("form[aria-busy]").count() == 0
    assert [status_of(repo, id) for id in ids[40:42]] == ["admitted", "proposed"]


def test_ticks_outlast_the_next_card_and_several_are_admitted_at_once(repo, page, ids):
    page.goto("/inbox")
    page.get_by_label("All", exact=True).check()
    page.keyboard.press("x")
    for key in "jt":
        with page.expect_navigation():
            page.keyboard.press(key)
    expect(page.locator(".several > section")).to_have_count(49)
    page.get_by_role("checkbox").last.uncheck()
    page.get_by_role("button", name="Admit the ticked").click()

    expect(page.get_by_role("status")).to_contain_text("and 46 more")
    assert repo.ids("list", "--status", "proposed") == [ids[0], ids[-1]]
    assert_accessible(page)
    page.goto(f"/inbox/several?id={ids[0]}")
    assert_accessible(page)


def test_one_key_decides_each_drafted_guard(repo, page):
    ids = three_drafts(repo)
    page.goto("/inbox")
    expect(page.get_by_role("article")).to_contain_text("AGENTS.md:3")
    assert_accessible(page)
    for key in "wbr":
        with page.expect_navigation():
            page.keyboard.press(key)

    decided = [standing(repo, id)[:2] for id in ids]
    assert decided == [("admitted", "warn"), ("admitted", "block"), ("rejected", "warn")]
    page.goto("/lessons")
    expect(page.get_by_role("main")).to_contain_text("4 found: 2 enforced, 1 rejected")
