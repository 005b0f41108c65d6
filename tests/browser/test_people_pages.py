"""A team's members, tokens, projects and audit log, in Chromium."""

import pytest
from playwright.sync_api import expect

from hardwon.server.settings import Settings
from tests.browser.checks import HOSTILE, assert_accessible, assert_stayed_text
from tests.team_support import Team, running


@pytest.fixture
def team(repo, tmp_path):
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        yield Team(node, url)


def check(page):
    assert_accessible(page)
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390, page.url
    page.set_viewport_size({"width": 1280, "height": 800})


def test_an_owner_makes_a_project_and_invites_a_viewer_who_makes_a_token(browser, team):
    with browser.new_context(base_url=team.url) as owners, browser.new_context(base_url=team.url) as viewers:
        page = owners.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"/signin?token={team.token('owner', 'link')}")
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="Projects").click()
        page.get_by_label("Name").fill("blog")
        page.get_by_label("Repository").fill("https://git.example.org/team/blog.git")
        check(page)
        page.get_by_role("button", name="Make the project").click()
        expect(page.get_by_text("hardwon team bind blog")).to_be_visible()
        check(page)

        page.get_by_role("link", name="Members").click()
        page.get_by_label("Name or email address").fill(HOSTILE[:120])
        page.get_by_label("Role").select_option("viewer")
        page.get_by_label("Only some").check()
        page.get_by_role("checkbox", name="blog").check()
        check(page)
        page.get_by_role("button", name="Invite").click()
        link = page.get_by_role("group", name="The link").inner_text()
        check(page)

        theirs = viewers.new_page()
        theirs.goto(link)
        theirs.get_by_role("button", name="Sign in").click()
        theirs.get_by_role("link", name="Members").click()
        theirs.get_by_role("link", name="Your tokens").click()
        theirs.get_by_label("What it is for").fill("dashboard")
        theirs.get_by_role("button", name="Make the token").click()
        secret = theirs.get_by_role("group", name="The token").inner_text()
        api = team.client(Authorization=f"Bearer {secret}")
        assert [it["name"] for it in api.get("/api/team/projects").json()["projects"]] == ["blog"]

        for address in ("/audit-log", "/tokens?everyone=1"):
            page.goto(address)
            assert_stayed_text(page)
            check(page)
        page.get_by_role("row", name="dashboard").get_by_role("button", name="Revoke").click()
        expect(page.get_by_role("status")).to_have_text("Revoked dashboard.")
        assert api.get("/api/team/me").status_code == 401

        page.goto("/members")
        page.get_by_role("link", name="onerror").click()
        assert_stayed_text(page)
        check(page)
        page.get_by_role("button", name="Remove this member").click()
        expect(page.get_by_role("status")).to_contain_text("Removed")
        assert theirs.goto("/lessons").status == 401
