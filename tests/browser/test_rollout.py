"""An admin stages, promotes and rolls back a version, and rotates the key."""

from playwright.sync_api import expect

from hardwon.server.settings import Settings
from tests.browser.checks import HOSTILE, assert_accessible, assert_stayed_text
from tests.server.test_packages import SHOP, Fetcher, admit
from tests.team_support import Team, running


def test_a_rollout_from_the_pages(browser, repo, tmp_path):
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url), browser.new_page() as page:
        team = Team(node, url)
        device = Fetcher(team)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"{url}/signin?token={team.token('admin', 'link')}")

        def press(name, note):
            page.get_by_role("button", name=name).click()
            expect(page.get_by_role("status")).to_contain_text(note)

        with page.expect_navigation():
            page.locator("main button").click()
        admit(team, "First.")
        page.goto(f"{url}/rollout/settings")
        page.get_by_label("Percent of devices").fill("0")
        press("Save", "Saved.")
        admit(team, HOSTILE)
        agents = [{"name": HOSTILE, "channels": ["hook"], "cannot": {"prompt": HOSTILE}}]
        device.client.put(f"{SHOP}/manifest", json={"clone": "a", "agents": agents}).raise_for_status()
        page.set_viewport_size({"width": 390, "height": 800})
        for path in ("/rollout/keys", "/rollout/settings", "/rollout/compare", "/devices", "/rollout"):
            page.goto(f"{url}{path}")
            assert_accessible(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
            if path not in ("/rollout/keys", "/rollout/settings"):
                assert_stayed_text(page)
        assert device.pull()[0] == 1
        page.get_by_label("Percent of devices").fill("25")
        press("Stage", "25% get version 2")
        press("Promote", "Every device gets version 2")
        assert device.pull()[0] == 2
        press("Roll back", "back to version 1")
        assert device.pull()[0] == 1
        press("Revoke", "Revoked version")
        pinned = device.trusted.key
        page.goto(f"{url}/rollout/keys")
        press("Rotate", "Devices follow")
        assert device.pull() == (None, []) and device.trusted.key != pinned
