"""The shared pages on a team's server."""

import pytest
from playwright.sync_api import expect

from hardwon.server.settings import Settings
from tests.browser.checks import assert_accessible
from tests.server.shop import ISSUES, stock
from tests.team_support import Team, running


@pytest.fixture
def team(repo, tmp_path):
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        yield Team(node, url)


def test_a_member_signs_in_and_reviews_two_projects_in_two_tabs(browser, team, repo):
    ids, faults = stock(team, repo), []
    team.add_project("blog")
    team.api().post("/api/lessons?project=blog", json={"text": "Give every post a date."}).raise_for_status()
    with browser.new_context(base_url=team.url) as context:
        context.on("weberror", lambda event: faults.append(str(event.error)))
        shop, blog = context.new_page(), context.new_page()
        shop.goto(f"/signin?token={team.token('member', 'link')}")
        shop.get_by_role("button", name="Sign in").click()
        expect(shop.locator("form.who")).to_contain_text("member")

        shop.goto(f"/inbox?project=shop&id={ids['guarded']}")
        expect(shop.get_by_role("link", name="1 in blog")).to_be_visible()
        assert_accessible(shop)
        blog.goto("/inbox?project=shop")
        blog.get_by_text("Switch project").click()
        blog.locator(".switcher").get_by_role("link", name="blog").click()
        expect(blog.locator(".written")).to_have_text("Give every post a date.")

        shop.keyboard.press("a")
        expect(shop.get_by_role("status")).to_contain_text("Admitted: ")
        blog.keyboard.press("a")
        expect(blog.get_by_text("Nothing waits for review")).to_be_visible()
        for tab, has, lacks in ((shop, "every request", "every post"), (blog, "every post", "every request")):
            tab.get_by_role("link", name="Lessons", exact=True).click()
            expect(tab.get_by_role("row").filter(has_text=has)).to_contain_text("admitted")
            expect(tab.locator("main")).not_to_contain_text(lacks)

        shop.goto("/playbook?project=shop&name=fixes")
        shop.get_by_role("textbox", name="Issues").fill(ISSUES)
        shop.get_by_role("button", name="Use these issues").click()
        shop.get_by_role("button", name="Queue").first.click()
        expect(shop.locator("#live")).to_contain_text("hardwon team run")
        shop.set_viewport_size({"width": 375, "height": 700})
        assert shop.evaluate("document.documentElement.scrollWidth") <= 375
        assert_accessible(shop)

        shop.get_by_role("button", name="Sign out").click()
        expect(shop.locator("form.who")).to_have_count(0)
        assert blog.reload().status == 401
    assert faults == []
